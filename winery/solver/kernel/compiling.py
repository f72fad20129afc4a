"""Numba's options for the kernel, and the few operations that Numba lacks."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

from winery.solver.code_cache import open_cache

_Function = TypeVar("_Function", bound=Callable[..., Any])

_CACHE = open_cache()
numba.config.CACHE_DIR = str(_CACHE)  # type: ignore[attr-defined]
_OPTIONS: dict[str, Any] = {
    "nogil": True,  # Lets the worker's other thread receive an interruption.
    "_nrt": False,  # The kernel allocates nothing, and reference counting slows its calls.
    "error_model": "numpy",  # No check for division by zero.
    "forceinline": True,
    "no_cfunc_wrapper": True,
}


def compiled(function: _Function) -> _Function:
    """Compile a function that Python calls, and cache it on disk.

    The machine code is chosen by the arguments' classes alone, so each array must always have the
    same type. Numba's own choice looks inside every tuple, which takes a tenth of a quick search.
    """
    dispatcher: Any = numba.njit(cache=bool(_CACHE), **_OPTIONS)(function)
    versions: dict[tuple[type, ...], Any] = {}

    @wraps(dispatcher, updated=())
    def call(*arguments: Any) -> Any:
        if (classes := tuple(map(type, arguments))) not in versions:
            versions[classes] = dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return versions[classes](*arguments)

    return cast(_Function, call)


def inlined(function: _Function) -> _Function:
    """Compile a function for compiled callers only. It has no wrapper for Python to call."""
    options: Any = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(_Function, numba.njit(**options)(function))


def type_test(wanted: type) -> Callable[[Any], bool]:
    """Return a test of a named tuple's class, which is a constant once its caller is compiled."""

    def is_wanted(_context: Any, value: Any) -> Any:
        answer = value.instance_class is wanted
        return numba.boolean(value), lambda context, *_: context.get_constant(numba.boolean, answer)

    return cast(Callable[[Any], bool], intrinsic(is_wanted))


def _bit_count(_context: Any, value: Any) -> Any:
    return value(value), lambda _c, builder, _s, arguments: builder.ctpop(arguments[0])


def _lowest_bit(_context: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return value(value), emit


bit_count = cast(Callable[[int], int], intrinsic(_bit_count))
lowest_bit = cast(Callable[[int], int], intrinsic(_lowest_bit))
"""The index of the lowest set bit, or 64 if there is none."""
unsigned = cast(Callable[[Any], int], numba.uint64)
"""Wraps an array index, so that Numba does not check whether it is negative."""


@inlined
def each(cards: int) -> Iterator[int]:
    """Yield the members of a set, the lowest first."""
    while cards:
        yield lowest_bit(cards)
        cards &= cards - 1

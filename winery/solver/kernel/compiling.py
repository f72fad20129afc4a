"""How the kernel is compiled, and where the machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic, overload
from platformdirs import user_cache_path

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _cache_folder(kernel: Path = Path(__file__).parent) -> str:
    """Named by a hash of all the source, as Numba notices only changes to a function's own file."""
    source = b"".join(path.read_bytes() for path in sorted(kernel.rglob("*.py")))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("winery", appauthor=False))
    folder = root / hashlib.sha256(source).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return mkdtemp(prefix="winery-solver-")
    return str(folder)


numba.config.CACHE_DIR = _cache_folder()  # type: ignore[attr-defined]

_OPTIONS: dict[str, Any] = {
    "nogil": True,  # Lets the worker's other thread receive an interruption.
    "_nrt": False,  # The kernel allocates nothing, and reference counting slows its calls.
    "error_model": "numpy",  # No check for division by zero.
    "forceinline": True,
    "no_cfunc_wrapper": True,
}
_WITHOUT_WRAPPER: Any = _OPTIONS | {"no_cpython_wrapper": True}


def compiled(function: _Function) -> _Function:
    """Compile a function that Python calls, and cache it on disk."""
    return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """Compile a function for compiled callers only. It has no wrapper for Python to call."""
    return cast(_Function, numba.njit(**_WITHOUT_WRAPPER)(function))


def by_first_argument(usual: _Function, special_type: type, special: _Function) -> _Function:
    """A function for compiled callers that is `special` if its first argument has that type.

    The choice is made when the caller is compiled, so the other function costs it nothing.
    """

    def chosen(*_arguments: Any) -> Any:
        raise NotImplementedError("only compiled code may call this")

    def choose(first: Any, *_others: Any) -> _Function:
        return special if first.instance_class is special_type else usual

    chosen.__qualname__ = usual.__name__
    overload(chosen, jit_options=_WITHOUT_WRAPPER, strict=False)(choose)
    return cast(_Function, chosen)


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
"""Put around an array index, so that Numba does not check whether it is negative."""

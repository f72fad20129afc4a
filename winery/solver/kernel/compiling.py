"""How the kernel is compiled, and where the machine code is kept."""

# mypy: allow-untyped-calls

import hashlib
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, serialize
from numba.extending import intrinsic, overload

from winery.solver.cache_folders import cache_folders

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _source_hash(kernel: Path = Path(__file__).parent) -> str:
    """It names the cache's folder, as Numba notices only changes to a function's own file."""
    source = b"".join(path.read_bytes() for path in sorted(kernel.rglob("*.py")))
    return hashlib.sha256(source).hexdigest()[:16]


_CACHE_FOLDERS = cache_folders(_source_hash())


class _Locator(caching.UserProvidedCacheLocator):
    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        """Numba's own passes over a read-only folder, though it may hold the code."""
        return cls(py_func, py_file)

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        """Numba's own depends on the whole path, so each copy of the package would compile."""
        return Path(py_file).parent.name


class _CheckedCode(caching.CompileResultCacheImpl):
    """Stored with a checksum, since running damaged code would crash every worker."""

    _locator_classes = [_Locator]  # noqa: RUF012

    def reduce(self, cres: Any) -> tuple[int, bytes]:
        code = serialize.dumps(super().reduce(cres))
        return zlib.crc32(code), code

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, code = payload
        if zlib.crc32(code) != checksum:
            return None
        return super().rebuild(target_context, pickle.loads(code))


class _FolderCache(caching.FunctionCache):
    _impl_class: Any = _CheckedCode

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
        super().__init__(function)


class _CodeCache(caching.NullCache):
    """One function's code, in the first folder that takes it. What cannot be read is compiled."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._caches = [_FolderCache(function, folder) for folder in _CACHE_FOLDERS]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        for cache in self._caches:
            try:
                found = cache.load_overload(sig, target_context)
            except Exception:  # Unpickling a damaged file can raise anything.
                with suppress(OSError):
                    cache.flush()
            else:
                # A save that failed half-way leaves the index naming another signature's file.
                if found and found.signature.args == tuple(sig):
                    return found
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        for cache in self._caches:
            with suppress(Exception):  # A read-only folder keeps its damaged index.
                cache.save_overload(sig, cres)
                return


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
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _CodeCache(function)
    return cast(_Function, dispatcher)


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

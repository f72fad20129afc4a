"""The folder in which Numba keeps the kernel's machine code."""

import atexit
import hashlib
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

from platformdirs import user_cache_path

_BYTES_NEEDED = 4_000_000
_VERSIONS_KEPT = 3


def usual_root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("winery", appauthor=False))


@cache
def cache_root() -> Path | None:
    """Return the usual folder or, if that is read-only or full, one that lasts until we exit."""
    with suppress(OSError):
        return _with_room(usual_root())
    with suppress(OSError):
        atexit.register(shutil.rmtree, spare := mkdtemp(prefix="winery-"), ignore_errors=True)
        return _with_room(Path(spare))
    return None


def open_cache() -> Path | None:
    """Return this kernel's folder, and delete those of all but the last few kernels used."""
    if not (root := cache_root()):
        return None
    folder = root / _kernel_hash()
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        os.utime(folder)
        versions = {code.parent for code in root.glob("[0-9a-f]" * 16 + "/kernel*")} | {folder}
        for old in sorted(versions, key=os.path.getmtime)[:-_VERSIONS_KEPT]:
            shutil.rmtree(old)
    return folder


def has_code() -> bool:
    """Whether any of this kernel has been compiled."""
    return any((cache_root() or usual_root()).glob(f"{_kernel_hash()}/*/*.nbc"))


def delete_cache() -> None:
    if root := cache_root():
        shutil.rmtree(root / _kernel_hash(), ignore_errors=True)


def _kernel_hash(kernel: Path = Path(__file__).parent / "kernel") -> str:
    """Hash all of the kernel's source, as Numba notices a change only in a function's own file."""
    source = b"".join(path.read_bytes() for path in sorted(kernel.glob("*.py")))
    return hashlib.sha256(source).hexdigest()[:16]


def _with_room(root: Path) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=root) as file:
        file.write(bytes(_BYTES_NEEDED))
    return root

"""Where the solver's machine code may be kept."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from platformdirs import user_cache_path

_ROOM_NEEDED = 2**20
"""Bytes. No one function's code is larger."""
_VERSIONS_KEPT = 3
_ANY_VERSION = "[0-9a-f]" * 16


def cache_roots() -> list[Path]:
    """The usual folder, then a temporary one for when that is read-only or full."""
    roots = [Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("winery", appauthor=False))]
    with suppress(OSError):
        roots.append(_own_temporary_folder())
    return roots


def cache_folders(version: str) -> list[Path]:
    """This version's folder in each root. Those of all but the last few used are deleted."""
    for root in (roots := cache_roots()):
        with suppress(OSError):
            os.utime(root / version)
        with suppress(OSError):
            others = {code.parent for code in root.glob(f"{_ANY_VERSION}/kernel*")} - {
                root / version
            }
            for old in sorted(others, key=os.path.getmtime, reverse=True)[_VERSIONS_KEPT - 1 :]:
                shutil.rmtree(old)
    return [root / version for root in roots]


def has_room(root: Path) -> bool:
    try:
        root.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=root) as file:
            file.write(bytes(_ROOM_NEEDED))
    except OSError:
        return False
    return True


def _own_temporary_folder() -> Path:
    """Every worker finds the same one. What it holds is run, so nobody else may write there."""
    if sys.platform == "win32":  # Each user has a temporary folder of their own.
        return Path(gettempdir(), "winery-solver")
    folder = Path(gettempdir(), f"winery-solver-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    if found.st_uid != os.getuid() or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(f"others can write to {folder}")
    return folder

"""Making the bot's process return freed memory to the operating system."""

import ctypes
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def limit_malloc_caching() -> None:
    """By default glibc keeps a heap for each thread, which does not shrink after a large GIF."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)

"""Making the bot's own process give memory back, on a small host."""

import ctypes
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def hand_back_freed_memory() -> None:
    """glibc keeps a heap for each thread, and each stays as large as its largest replay."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)

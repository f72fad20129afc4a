"""The memory that all searches share, and how a job pauses so that another can use it."""

import ctypes
import mmap
import os
import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from threading import Event

import numpy as np

from winery.solver.kernel.nodes import PARENT, PRIORITIES, STOP, Memory

MAX_POSITIONS = int(os.environ.get("SOLVER_MOST_POSITIONS", "2500000"))
"""At 56 bytes each, plus a 16 MB table, this keeps even a compiling worker under 400 MB."""
_NODES_KEPT = 100_000
"""Most searches store no more."""


@cache
def shared_memory() -> Memory:
    return Memory(
        states=np.empty((MAX_POSITIONS, 4), np.int64),
        details=np.empty((MAX_POSITIONS, 6), np.int32),
        table=np.empty(1 << (3 * MAX_POSITIONS // 2).bit_length(), np.int32),
        queue_heads=np.empty(PRIORITIES, np.int32),
        queue_bits=np.empty(PRIORITIES // 64, np.int64),
        visit_counts=np.empty(1 << 20, np.uint8),
        moves=np.empty(256, np.int64),
        counters=np.zeros(3, np.int64),
    )


def release_memory() -> None:
    """Give back what a long search touched, or the worker would stay that large."""
    if sys.platform == "linux":
        for nodes in (shared_memory().states[_NODES_KEPT:], shared_memory().details[_NODES_KEPT:]):
            skipped = -nodes.ctypes.data % mmap.PAGESIZE
            size = (nodes.nbytes - skipped) // mmap.PAGESIZE * mmap.PAGESIZE
            start = ctypes.c_void_p(nodes.ctypes.data + skipped)
            ctypes.CDLL(None).madvise(start, ctypes.c_size_t(size), mmap.MADV_DONTNEED)


def path_to(node: int) -> list[int]:
    """Return the nodes from the last search's start, which is left out, to this one."""
    detail, path = shared_memory().details.item, []
    while node:
        path.append(node)
        node = detail(node, PARENT)
    return path[::-1]


_MOST_SECONDS_LOST = 4
"""A search that has lost this long by starting again runs to its end, so that every job gets on."""

wait_for_turn = ContextVar[Callable[[], object]]("wait_for_turn")
"""Each job's own function, which returns when the job may go on."""
_pause_wanted = Event()


def ask_for_pause(at_once: bool) -> None:
    """Pause the job after the search under way, or `at_once`, which abandons that search."""
    _pause_wanted.set()
    if at_once:
        shared_memory().counters[STOP] = True


def cancel_pause() -> None:
    shared_memory().counters[STOP] = False
    _pause_wanted.clear()


def pause_if_wanted() -> None:
    """Let another job run if one is waiting. It overwrites the nodes of the last search."""
    if _pause_wanted.is_set():
        wait_for_turn.get()()


def run_search(search: Callable[[Memory], int]) -> int:
    """Return the outcome of a whole search, however often the job is paused."""
    memory, began = shared_memory(), time.thread_time()
    while time.thread_time() - began < _MOST_SECONDS_LOST:
        pause_if_wanted()
        outcome = search(memory)
        if not memory.counters[STOP]:
            return outcome
    pause_if_wanted()
    unstoppable = memory._replace(counters=np.zeros_like(memory.counters))
    outcome = search(unstoppable)
    memory.counters[:STOP] = unstoppable.counters[:STOP]
    return outcome

"""Pausing a job, so that another can use the shared memory. The job then goes on where it was."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event

import numpy as np

from winery.solver.kernel.memory import STOP, Memory, shared_memory

_MOST_RESTARTS = 2
"""A search that has been abandoned this often runs to its end, so that every job gets on."""

wait_for_turn = ContextVar[Callable[[], object]]("wait_for_turn")
"""Set for each job. It returns when the job may go on."""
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
    """Call this only when the nodes of the last search are no longer needed."""
    if _pause_wanted.is_set():
        wait_for_turn.get()()


def run_search(search: Callable[[Memory], int]) -> int:
    """The outcome of a whole search, however often the job is paused."""
    memory = shared_memory()
    for _ in range(_MOST_RESTARTS):
        pause_if_wanted()
        outcome = search(memory)
        if not memory.counters[STOP]:
            return outcome
    pause_if_wanted()
    unstoppable = memory._replace(counters=np.zeros_like(memory.counters))
    outcome = search(unstoppable)
    memory.counters[:STOP] = unstoppable.counters[:STOP]
    return outcome

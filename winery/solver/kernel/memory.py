"""The memory that all searches share, and how a job pauses so that another can use it.

A *node* is the index of a stored position. The table compares whole states, not their hashes, so a
search that runs out of new positions has proved that there is no win.
"""

import ctypes
import mmap
import os
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winery.solver.kernel.bitboard import Int64s, State
from winery.solver.kernel.compiling import inlined, unsigned

Int32s = NDArray[np.int32]

MAX_POSITIONS = int(os.environ.get("SOLVER_MOST_POSITIONS", "2500000"))
"""At 56 bytes each, plus a 16 MB table, this keeps even a compiling worker under 400 MB."""
PRIORITIES = 1 << 20
_NODES_KEPT = 100_000
"""Most searches store no more."""

EXHAUSTED = -1
"""What a search returns, instead of a won node, when it has tried everything."""
GAVE_UP = -2
"""What a search returns when it reaches its limit or is interrupted."""
NO_NODE = -1
SUPERSEDED = -1
"""The `COST` of a node whose position was later reached more cheaply."""

# The first columns of `Memory.details`. `NEXT` links the nodes that wait in one queue.
PARENT, NEXT, MOVE, COST = range(4)
# The entries of `Memory.counters`.
STORED, EXPANDED, STOP = range(3)


class Memory(NamedTuple):
    """The arrays, which are allocated once. A search touches only as much of it as it needs."""

    states: Int64s
    details: Int32s
    """A row for each node. Each search has its own use for the last two columns."""
    table: Int32s
    """An open-addressed hash table of nodes."""
    queue_heads: Int32s
    """For each priority, the node that was queued last."""
    queue_bits: Int64s
    """A bit for each priority, set if its queue has any node."""
    visit_counts: NDArray[np.uint8]
    """Positions found so far, by a hash of which cards are unmoved and which are home."""
    moves: Int64s
    counters: Int64s
    """How many nodes the last search stored and expanded, and whether to stop at once."""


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


@inlined
def hash_of(first: int, second: int, third: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D + second * 0x1B873593CC9E2D51 + third
    return (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D >> 36 & 0xFFFFFFF


@inlined
def state_at(states: Int64s, node: int) -> State:
    row = states[unsigned(node)]
    return row[0], row[1], row[2], row[3]


@inlined
def store(memory: Memory, node: int, state: State, parent: int, move: int, cost: int) -> None:
    row, details = memory.states[unsigned(node)], memory.details[unsigned(node)]
    row[0], row[1], row[2], row[3] = state
    details[PARENT], details[MOVE], details[COST] = parent, move, cost


@inlined
def find_slot(table: Int32s, size: int, states: Int64s, state: State) -> int:
    """Return where the state is, or would go. Its first three integers identify it."""
    slot = hash_of(state[0], state[1], state[2]) & size - 1
    while table[unsigned(slot)] != NO_NODE:
        row = states[unsigned(table[unsigned(slot)])]
        if (row[0] ^ state[0]) | (row[1] ^ state[1]) | (row[2] ^ state[2]) == 0:
            break
        slot = slot + 1 & size - 1
    return unsigned(slot)


@inlined
def grow_table(memory: Memory, size: int, stored: int, more: int) -> int:
    """Make room for more nodes, and return the table's size. A search starts with size 0."""
    if 2 * (stored + more) <= size or size == len(memory.table):
        return size
    size = min(max(4 * size, 2048), len(memory.table))
    for slot in range(size):
        memory.table[unsigned(slot)] = NO_NODE
    for node in range(stored):
        if memory.counters[STOP]:
            break
        if memory.details[unsigned(node), COST] != SUPERSEDED:
            row = memory.states[unsigned(node)]
            slot = hash_of(row[0], row[1], row[2]) & size - 1
            while memory.table[unsigned(slot)] != NO_NODE:
                slot = slot + 1 & size - 1
            memory.table[unsigned(slot)] = node
    return size


_MOST_RESTARTS = 2
"""A search that has been abandoned this often runs to its end, so that every job gets on."""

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

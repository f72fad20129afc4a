"""How the searches store positions. A *node* is the index of a stored position.

The table compares whole states, not their hashes, so a search that runs out of new positions has
proved that there is no win.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winery.solver.kernel.bits import Int64s, State
from winery.solver.kernel.compiling import inlined, unsigned

Int32s = NDArray[np.int32]

PRIORITIES = 1 << 20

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


@inlined
def hash_of(first: int, second: int, third: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D + second * 0x1B873593CC9E2D51 + third
    return (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D >> 36 & 0xFFFFFFF


@inlined
def state_at(memory: Memory, node: int) -> State:
    row = memory.states[unsigned(node)]
    return row[0], row[1], row[2], row[3]


@inlined
def store(memory: Memory, node: int, state: State, parent: int, move: int, cost: int) -> None:
    row, details = memory.states[unsigned(node)], memory.details[unsigned(node)]
    row[0], row[1], row[2], row[3] = state
    details[PARENT], details[NEXT], details[MOVE], details[COST] = parent, NO_NODE, move, cost


@inlined
def find_slot(memory: Memory, size: int, state: State) -> int:
    """Return where the state is, or would go. Its first three integers identify it."""
    slot = hash_of(state[0], state[1], state[2]) & size - 1
    while memory.table[unsigned(slot)] != NO_NODE:
        row = memory.states[unsigned(memory.table[unsigned(slot)])]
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

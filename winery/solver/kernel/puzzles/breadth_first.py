"""A breadth-first search of every position within some number of taps.

Unlike the search for a win, it skips no legal move. As in `History.play`, no autoplay follows
taking a card back. So the first depth at which a card is home is the fewest taps for that card.
"""

from winery.solver.kernel.bitboard import (
    AT_HOME,
    IN_CELL,
    ON_TABLE,
    TOPS,
    EncodedGame,
    Int64s,
    State,
    after_move,
    at_home,
    in_cells,
    needed_next,
)
from winery.solver.kernel.compiling import bit_count, compiled, inlined, unsigned
from winery.solver.kernel.memory import GAVE_UP, NO_NODE, STORED, Memory, find_slot, state_at, store
from winery.solver.kernel.rules.moves import (
    after_autoplay,
    append_builds,
    append_moves,
    refilling,
    returnable,
    run_cards,
)

# Here a row of `Memory.details` is an edge: a tap from one node to a node that is one tap deeper.
SOURCE, TARGET, TAP = range(3)


@inlined
def _list_taps(game: EncodedGame, state: State, taps: Int64s) -> int:
    """Fill `taps` with every legal move, and return how many."""
    home, cells, tops = at_home(state), in_cells(state), state[TOPS]
    free, runs = tops | cells | returnable(game, home), run_cards(game, state)
    total = 0
    for code, cards in (
        (AT_HOME, free & needed_next(home)),
        (ON_TABLE, refilling(game, free, runs) * (bit_count(tops) < game.piles)),
        (IN_CELL, free * (bit_count(cells) < game.cells)),
    ):
        total = append_moves(cards, code, taps, total)
    return append_builds(game, state, free | runs, taps, total)


@compiled
def explore(game: EncodedGame, start: State, ends: Int64s, max_edges: int, memory: Memory) -> int:
    """The set of cards that take exactly `len(ends) - 1` taps to get home, or `GAVE_UP`.

    `ends[n]` is set to the number of edges found within n taps. A position after the last tap is
    stored only if one of those cards is home.
    """
    size = 1024
    while size < max_edges + max_edges // 4:
        size *= 2
    for slot in range(size):
        memory.table[unsigned(slot)] = NO_NODE
    store(memory, 0, start, NO_NODE, 0, 0)
    memory.table[find_slot(memory.table, size, memory.states, start)] = ends[0] = 0
    first, stored, edges = 0, 1, 0
    home_so_far = home_sooner = at_home(start)
    for depth in range(1, len(ends)):
        first_deeper, home_sooner = stored, home_so_far
        for node in range(first, first_deeper):
            state = state_at(memory.states, node)
            total = _list_taps(game, state, memory.moves)
            if edges + total >= max_edges:
                return GAVE_UP
            for at in range(total):
                tap = memory.moves[unsigned(at)]
                child = after_move(game, state, tap >> 3, tap & 7)
                if not at_home(state) >> (tap >> 3) & 1:
                    child = after_autoplay(game, child)
                if depth == len(ends) - 1 and not at_home(child) & ~home_sooner:
                    continue
                slot = find_slot(memory.table, size, memory.states, child)
                if memory.table[slot] == NO_NODE:
                    row = memory.states[unsigned(stored)]
                    row[0], row[1], row[2], row[3] = child
                    memory.table[slot] = stored
                    stored += 1
                    home_so_far |= at_home(child)
                if memory.table[slot] >= first_deeper:
                    edge = memory.details[unsigned(edges)]
                    edge[SOURCE], edge[TARGET], edge[TAP] = node, memory.table[slot], tap
                    edges += 1
        first, ends[depth] = first_deeper, edges
    memory.counters[STORED] = stored
    return home_so_far & ~home_sooner

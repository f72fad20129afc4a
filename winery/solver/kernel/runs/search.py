"""A best-first search of the states of `counting`.

It skips only moves that cannot lose a win. A safe card goes home at once and is never taken back.
And since every card of the stock can be reached at any time, a card's leaving it can always be put
off until the move that needs it. So stock cards move only as part of such a move.
"""

from typing import NamedTuple

from winery.solver.kernel.bitboard import (
    AT_HOME,
    CLUBS,
    EVERY_CARD,
    ON_TABLE,
    Int64s,
    State,
    foundation_tops,
    safe_building_down,
)
from winery.solver.kernel.compiling import bit_count, compiled, inlined, lowest_bit, unsigned
from winery.solver.kernel.memory import (
    COST,
    EXHAUSTED,
    GAVE_UP,
    NEXT,
    NO_NODE,
    STOP,
    STORED,
    Memory,
    find_slot,
    grow_table,
    state_at,
    store,
)
from winery.solver.kernel.runs.counting import (
    BUILT,
    DEALT,
    IMPOSSIBLE,
    IN_RUNS,
    KINGS,
    STOCK,
    TABLE,
    after_autoplay,
    after_building,
    after_move,
    home_of,
    next_home_beyond_stock,
    open_cards,
    piles_in_use,
    stock_to_open,
    twins,
)

FROM_STOCK_LOW, FROM_STOCK_HIGH = 4, 5
"""The columns of `Memory.details` with the two halves of the set of stock cards built first."""
HALF = 26
_PRIORITIES = 4096


class RunsGame(NamedTuple):
    piles: int
    takes_back: bool
    refilling: int
    """The cards that an empty pile takes."""
    refills_with_runs: bool
    uncovers: Int64s


class RunWeights(NamedTuple):
    buried: int
    """For each card that is under a pile's run."""
    not_home: int
    move: int
    """For each move so far that did not go home."""


@inlined
def _list_moves(game: RunsGame, state: State, moves: Int64s) -> int:
    """Fill `moves` with pairs of a move and what `stock_to_open` gives for it. Return how many."""
    home, is_open, in_runs = home_of(state), open_cards(state), state[IN_RUNS]
    has_space = piles_in_use(state) < game.piles
    taken_back = foundation_tops(home) * game.takes_back & ~safe_building_down(home, False)
    movable = in_runs & (EVERY_CARD if game.refills_with_runs else is_open) & ~state[TABLE]
    total = 0
    for code, cards in (
        (ON_TABLE, (movable | taken_back) & game.refilling * has_space),
        (BUILT, (state[DEALT] ^ state[TABLE] | taken_back) & ~KINGS),
        (AT_HOME, in_runs & next_home_beyond_stock(state)),
    ):
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            wanted = card + 4 ^ 1 if code == BUILT else card
            options = 0 if code == ON_TABLE else stock_to_open(state, is_open, wanted, has_space)
            if options != IMPOSSIBLE:
                moves[unsigned(2 * total)], moves[unsigned(2 * total + 1)] = (
                    8 * card + code,
                    options,
                )
                total += 1
    return total


@inlined
def _priority(weights: RunWeights, state: State, cost: int) -> int:
    not_home = EVERY_CARD & ~home_of(state)
    buried = bit_count(not_home & ~state[IN_RUNS] & ~state[STOCK])
    score = weights.buried * buried + weights.not_home * bit_count(not_home) + weights.move * cost
    return min(score, _PRIORITIES - 1)


@compiled
def search(game: RunsGame, start: State, weights: RunWeights, limit: int, memory: Memory) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`."""
    details, queues = memory.details, memory.queue_heads
    for priority in range(_PRIORITIES):
        queues[priority] = NO_NODE
    store(memory, 0, after_autoplay(game.uncovers, start), NO_NODE, 0, 0)
    details[0, NEXT], queues[0] = NO_NODE, 0
    best, stored, table_size = 0, 1, 0
    while best < _PRIORITIES:
        node = int(queues[unsigned(best)])
        if node == NO_NODE:
            best += 1
            continue
        queues[unsigned(best)] = details[unsigned(node), NEXT]
        state, memory.counters[STORED] = state_at(memory.states, node), stored
        if home_of(state) == EVERY_CARD:
            return node
        for at in range(_list_moves(game, state, memory.moves)):
            move, options = memory.moves[unsigned(2 * at)], memory.moves[unsigned(2 * at + 1)]
            # Where the stock has both twins, each is tried: `chosen` runs through the subsets.
            chosen = doubled = options & twins(options) & 3 * CLUBS
            while True:
                if stored >= limit or memory.counters[STOP]:
                    return GAVE_UP
                from_stock = options & ~twins(chosen) & ~(doubled ^ chosen)
                child = after_building(state, from_stock)
                child = after_move(game.uncovers, child, move >> 3, move & 7)
                child = after_autoplay(game.uncovers, child)
                table_size = grow_table(memory, table_size, stored, 1)
                slot = find_slot(memory.table, table_size, memory.states, child)
                if memory.table[slot] == NO_NODE:
                    cost = details[unsigned(node), COST] + bit_count(from_stock)
                    cost += (move & 7 != AT_HOME) + (home_of(state) >> (move >> 3) & 1)
                    store(memory, stored, child, node, move, cost)
                    row, priority = details[unsigned(stored)], _priority(weights, child, cost)
                    row[FROM_STOCK_LOW] = from_stock & (1 << HALF) - 1
                    row[FROM_STOCK_HIGH] = from_stock >> HALF
                    row[NEXT], queues[unsigned(priority)] = queues[unsigned(priority)], stored
                    memory.table[slot] = stored
                    stored, best = stored + 1, min(best, priority)
                if not chosen:
                    break
                chosen = chosen - 1 & doubled
    memory.counters[STORED] = stored
    return EXHAUSTED

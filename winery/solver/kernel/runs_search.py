"""The search for games, such as Klondike, in which runs of alternate colours move as one.

*Twins* are the two cards of one rank and colour. A run on one can move to the other whenever that
is uncovered, so it never matters which of the two it is on. All that matters is whether a pair of
twins has more cards in runs than there are cards built on them, in which case the pair is *open*.

A state has the sets `dealt | home`, `on_table | home`, `stock` and `in_runs`. The last is every
card in the run at the top of a pile. A run's deepest card is `on_table`, or else lies as `dealt`.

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
    needed_next,
    safe_building_down,
    swap_adjacent_suits,
    swap_distant_suits,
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

DEALT, TABLE, STOCK, IN_RUNS = range(4)
BUILT = 1
"""The code of a move onto a card."""
KINGS = 15 << 48
IMPOSSIBLE = -1

# The columns of `uncovers`: what a dealt card's leaving adds to these three sets of a state.
NEW_DEALT, NEW_TABLE, NEW_IN_RUNS = range(3)


@inlined
def home_of(state: State) -> int:
    return state[DEALT] & state[TABLE]


@inlined
def twins(cards: int) -> int:
    return swap_adjacent_suits(swap_distant_suits(cards))


@inlined
def open_cards(state: State) -> int:
    """Return both cards of each open pair."""
    in_runs = state[IN_RUNS]
    built_on = swap_adjacent_suits(in_runs & ~state[DEALT] & ~state[TABLE]) << 4
    one_spare = (in_runs | twins(in_runs)) & ~(built_on | twins(built_on))
    return one_spare | in_runs & twins(in_runs) & ~(built_on & twins(built_on))


@inlined
def piles_in_use(state: State) -> int:
    return bit_count(state[DEALT] ^ state[TABLE])


@inlined
def stock_to_open(state: State, is_open: int, card: int, has_space: bool) -> int:
    """Return the stock's cards that open this card's pair, built from an open pair or a space.

    One card of each rank is needed. It is `IMPOSSIBLE` if the stock lacks some rank.
    """
    cards = 0
    while not is_open >> card & 1:
        pair = state[STOCK] & (1 << card | 1 << (card ^ 3))
        if not pair or (pair & KINGS and not has_space):
            return IMPOSSIBLE
        cards |= pair
        if pair & KINGS:
            break
        card = card + 4 ^ 1
    return cards


@inlined
def after_building(state: State, from_stock: int) -> State:
    """Return the state once these cards of the stock are in the piles."""
    dealt, table, stock, in_runs = state
    return dealt, table | from_stock & KINGS, stock & ~from_stock, in_runs | from_stock


@inlined
def after_move(uncovers: Int64s, state: State, card: int, code: int) -> State:
    """Move a card. If it goes home, so do any lower cards of its suit that are in the stock."""
    bit = 1 << card
    dealt, table, stock, in_runs = state
    if dealt & ~table & bit:
        row = uncovers[unsigned(card)]
        dealt, table = dealt | row[NEW_DEALT], table | row[NEW_TABLE]
        in_runs |= row[NEW_IN_RUNS]
    if code == AT_HOME:
        home = CLUBS << (card & 3) & 2 * bit - 1
        return dealt | home, table | home, stock & ~home, in_runs & ~home
    return dealt & ~bit, table & ~bit | bit * (code == ON_TABLE), stock, in_runs | bit


@inlined
def after_autoplay(uncovers: Int64s, state: State) -> State:
    while True:
        home, free = home_of(state), state[IN_RUNS] & open_cards(state) | state[STOCK]
        safe = free & needed_next(home) & safe_building_down(home, False)
        if not safe:
            return state
        state = after_move(uncovers, state, lowest_bit(safe), AT_HOME)


@inlined
def next_home_beyond_stock(state: State) -> int:
    """Return, for each suit, the lowest card that is neither home nor in the stock."""
    cards, others = 0, EVERY_CARD & ~home_of(state) & ~state[STOCK]
    for suit in range(4):
        of_suit = others & CLUBS << suit
        cards |= of_suit & -of_suit
    return cards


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
                moves[unsigned(2 * total)] = 8 * card + code
                moves[unsigned(2 * total + 1)] = options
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

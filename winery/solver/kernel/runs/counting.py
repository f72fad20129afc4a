"""A position that does not say which card each built card lies on, and the moves in it.

*Twins* are the two cards of one rank and colour. A run on one can move to the other whenever that
is uncovered, so it never matters which of the two it is on. All that matters is whether a pair of
twins has more cards in runs than there are cards built on them, in which case the pair is *open*.

A state has the sets `dealt | home`, `on_table | home`, `stock` and `in_runs`. The last is every
card in the run at the top of a pile. A run's deepest card is `on_table`, or else lies as `dealt`.
"""

from winery.solver.kernel.bitboard import (
    AT_HOME,
    CLUBS,
    EVERY_CARD,
    ON_TABLE,
    Int64s,
    State,
    needed_next,
    safe_building_down,
    swap_adjacent_suits,
    swap_distant_suits,
)
from winery.solver.kernel.compiling import bit_count, inlined, lowest_bit, unsigned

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
    """Both cards of each open pair."""
    in_runs = state[IN_RUNS]
    built_on = swap_adjacent_suits(in_runs & ~state[DEALT] & ~state[TABLE]) << 4
    one_spare = (in_runs | twins(in_runs)) & ~(built_on | twins(built_on))
    return one_spare | in_runs & twins(in_runs) & ~(built_on & twins(built_on))


@inlined
def piles_in_use(state: State) -> int:
    return bit_count(state[DEALT] ^ state[TABLE])


@inlined
def stock_to_open(state: State, is_open: int, card: int, has_space: bool) -> int:
    """The stock's cards that can open this card's pair, built down from an open pair or a space.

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
    """The state once these cards of the stock are in the piles."""
    dealt, table, stock, in_runs = state
    return dealt, table | from_stock & KINGS, stock & ~from_stock, in_runs | from_stock


@inlined
def after_move(uncovers: Int64s, state: State, card: int, code: int) -> State:
    """A card that goes home takes with it any lower cards of its suit that are in the stock."""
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
    """For each suit, the lowest card that is neither home nor in the stock."""
    cards, others = 0, EVERY_CARD & ~home_of(state) & ~state[STOCK]
    for suit in range(4):
        of_suit = others & CLUBS << suit
        cards |= of_suit & -of_suit
    return cards

"""How far a position looks from a win: a weighted sum, small when it is near."""

from typing import NamedTuple

from winery.solver.kernel.bits import (
    AS_FOUND,
    AT_HOME,
    CLUBS,
    IN_CELL,
    ON_TABLE,
    Layout,
    State,
    at_home,
    beneath,
    code_of,
    in_cells,
    needed_next,
    takers,
    unneeded,
)
from winery.solver.kernel.compiling import compiled, count, lowest


class Weights(NamedTuple):
    # For each card:
    not_home: int = 0
    over_own_suit: int = 0
    """It lies over a lower card of its suit, so it must move at least once before going home."""
    over_lower: int = 0
    built_over_lower: int = 0
    each_lower: int = 0
    rank_gap: int = 0
    """For each four ranks that it is above the lowest card beneath."""
    unbuilt: int = 0
    low_on_table: int = 0
    """For each four ranks that a pile's bottom card is below a king."""
    in_cell: int = 0
    high_in_cell: int = 0
    # For the whole position:
    pile_in_use: int = 0
    no_space: int = 0
    one_space: int = 0
    over_needed: int = 0
    """For each card over one that a foundation needs next."""
    uneven: int = 0
    """For each card that is home too early to be safe."""
    immobile: int = 0
    """For each free card with nothing to be built on."""
    immobile_in_cell: int = 0
    # For the search that led there:
    move: int = 0
    rut: int = 0
    """For each eight positions already found with the same cards unmoved and the same at home."""
    haste: int = 0
    """If not 0, a move that gains this much is followed before the other moves are looked at."""
    noise: int = 0


@compiled
def card_cost(weights: Weights, card: int, code: int, below: int) -> int:
    """One card's share. It changes only when that card moves."""
    if code == AT_HOME:
        return 0
    rank = card >> 2
    if code == IN_CELL:
        return weights.not_home + weights.in_cell + (weights.high_in_cell * rank >> 2)
    if code == ON_TABLE:
        return weights.not_home + (weights.low_on_table * (12 - rank) >> 2)
    cost = weights.not_home + weights.unbuilt * (code == AS_FOUND)
    lower = below & (1 << 4 * rank) - 1
    if lower:
        cost += weights.built_over_lower * (code != AS_FOUND)
        cost += weights.over_lower + weights.each_lower * count(lower)
        cost += weights.rank_gap * (rank - (lowest(lower) >> 2)) >> 2
        cost += weights.over_own_suit * (lower & CLUBS << (card & 3) != 0)
    return cost


@compiled
def cards_cost(layout: Layout, weights: Weights, state: State) -> int:
    cost = 0
    for card in range(52):
        cost += card_cost(weights, card, code_of(state, card), beneath(layout, state, card))
    return cost


@compiled
def position_cost(layout: Layout, weights: Weights, state: State) -> int:
    home, cells, tops = at_home(state), in_cells(state), state[3]
    spaces = layout.cells - count(cells) + (layout.piles - count(tops)) * layout.refills
    cost = weights.pile_in_use * count(tops)
    cost += weights.no_space * (spaces == 0) + weights.one_space * (spaces == 1)
    cost += weights.uneven * count(home & ~unneeded(layout.building, home))
    stuck = (tops | cells) & ~takers(layout.building, tops)
    return cost + weights.immobile * count(stuck) + weights.immobile_in_cell * count(stuck & cells)


@compiled
def burial(layout: Layout, state: State) -> int:
    """How many cards lie over those needed next."""
    needed, tops, total = needed_next(at_home(state)), state[3], 0
    while tops:
        pile = beneath(layout, state, lowest(tops))
        tops &= tops - 1
        buried = pile & needed
        while buried:
            total += count(pile) - count(beneath(layout, state, lowest(buried)))
            buried &= buried - 1
    return total

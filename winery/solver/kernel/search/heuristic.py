"""Scores how far a position looks from a win. The score is a weighted sum, and lower is better."""

from typing import NamedTuple

from winery.solver.kernel.bitboard import (
    AS_AT_START,
    AT_HOME,
    CLUBS,
    IN_CELL,
    ON_TABLE,
    TOPS,
    EncodedGame,
    State,
    at_home,
    cards_below,
    code_of,
    in_cells,
    needed_next,
)
from winery.solver.kernel.compiling import bit_count, inlined, lowest_bit
from winery.solver.kernel.rules.moves import buildable_on, safe_if_next


class Weights(NamedTuple):
    # Added for each card that it describes:
    not_home: int = 0
    over_own_suit: int = 0
    """It lies over a lower card of its suit, so it must move at least once before going home."""
    over_lower: int = 0
    """It lies over a card of lower rank, in any suit."""
    built_over_lower: int = 0
    each_lower: int = 0
    """For each card of lower rank below it."""
    rank_gap: int = 0
    """For each four ranks by which it outranks the lowest-ranked card below it."""
    unbuilt: int = 0
    low_on_table: int = 0
    """For each four ranks between a pile's bottom card and a king."""
    in_cell: int = 0
    high_in_cell: int = 0
    # Added for the position as a whole. A space is an empty cell or a pile that may be refilled.
    pile_in_use: int = 0
    no_space: int = 0
    one_space: int = 0
    over_needed: int = 0
    """For each card over one that a foundation needs next."""
    home_early: int = 0
    """For each card that went home before it was safe."""
    immobile: int = 0
    """For each free card with nothing to be built on."""
    immobile_in_cell: int = 0
    # These depend on the search so far:
    move: int = 0
    similar_seen: int = 0
    """For each eight positions already found with the same cards unmoved and the same at home."""
    follow_gain: int = 0
    """If not 0, a move that lowers the score by this much is followed before others are tried."""
    noise: int = 0
    """A pseudo-random number below this is added. `Limits.seed` varies it."""


@inlined
def card_score(weights: Weights, card: int, code: int, below: int) -> int:
    """One card's part of the score. It changes only when that card moves."""
    if code == AT_HOME:
        return 0
    rank = card >> 2
    if code == IN_CELL:
        return weights.not_home + weights.in_cell + (weights.high_in_cell * rank >> 2)
    if code == ON_TABLE:
        return weights.not_home + (weights.low_on_table * (12 - rank) >> 2)
    score = weights.not_home + weights.unbuilt * (code == AS_AT_START)
    lower = below & (1 << 4 * rank) - 1
    if lower:
        score += weights.built_over_lower * (code != AS_AT_START)
        score += weights.over_lower + weights.each_lower * bit_count(lower)
        score += weights.rank_gap * (rank - (lowest_bit(lower) >> 2)) >> 2
        score += weights.over_own_suit * (lower & CLUBS << (card & 3) != 0)
    return score


@inlined
def cards_score(game: EncodedGame, weights: Weights, state: State, cards: int) -> int:
    score = 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        score += card_score(weights, card, code_of(state, card), cards_below(game, state, card))
    return score


@inlined
def position_score(game: EncodedGame, weights: Weights, state: State) -> int:
    """The part of the score that does not belong to any one card."""
    home, cells, tops = at_home(state), in_cells(state), state[TOPS]
    spaces = max(game.cells - bit_count(cells), 0) + (game.piles - bit_count(tops)) * game.refills
    score = weights.pile_in_use * bit_count(tops)
    score += weights.no_space * (spaces == 0) + weights.one_space * (spaces == 1)
    score += weights.home_early * bit_count(home & ~safe_if_next(game, home))
    stuck = (tops | cells) & ~buildable_on(game, tops)
    score += weights.immobile * bit_count(stuck)
    return score + weights.immobile_in_cell * bit_count(stuck & cells)


@inlined
def count_over_needed(game: EncodedGame, state: State) -> int:
    """How many cards lie over the cards that the foundations need next."""
    needed, tops, total = needed_next(at_home(state)), state[TOPS], 0
    while tops:
        pile = cards_below(game, state, lowest_bit(tops))
        tops &= tops - 1
        buried = pile & needed
        while buried:
            total += bit_count(pile) - bit_count(cards_below(game, state, lowest_bit(buried)))
            buried &= buried - 1
    return total

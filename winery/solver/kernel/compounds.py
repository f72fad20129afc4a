"""A *compound move* is one move, together with the moves to cells that clear the way for it.

A move from a pile to a cell can always wait until that pile is next used, since until then it only
takes up a cell. So some shortest win consists of compound moves alone, and the proof can skip every
position in which a cell was filled before it had to be.

A compound move is `512 * deepest + 8 * card + code`, where `deepest` is the last card to clear from
the pile that `card` goes to, or `NO_CARD`. The cards over `card` are always cleared.
"""

from typing import NamedTuple

from winery.solver.kernel import bits
from winery.solver.kernel.bits import EVERY_CARD, NO_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, each, inlined, unsigned
from winery.solver.kernel.rules import after_autoplay, legal_moves, safe_now, worth_taking_back

MAX_MOVES = 1024
"""Enough for 52 cards that can each go to four bases, ten emptied piles, a cell and home."""


class PileIndex(NamedTuple):
    """For each card that is not home, the sets of cards above and below it in its pile."""

    above: Int64s
    below: Int64s
    cover: Int64s
    """The card directly on it, or `NO_CARD`."""


@inlined
def is_blocker(card: int, below: int) -> bool:
    """Whether the card lies over a lower card of its suit."""
    return below & bits.CLUBS << (card & 3) & (1 << card) - 1 != 0


@inlined
def index_piles(
    game: EncodedGame, start: State, state: State, piles: PileIndex
) -> tuple[int, int, int, int]:
    """Fill in `piles`. Return the sets of blockers, covering, unmoved and reachable cards.

    `lower_bound` defines the first two. A card is reachable if the empty cells can hold the cards
    over it, and none of those is safe: a safe card would go home at once.
    """
    home, cells, tops = bits.at_home(state), bits.in_cells(state), state[TOPS]
    safe, empty_cells = safe_now(game, home), game.cells - bit_count(cells)
    changed = (state[0] ^ start[0]) | (state[1] ^ start[1]) | (state[2] ^ start[2])
    blockers = unmoved = reachable = 0
    for card in each(cells | bits.foundation_tops(home)):
        piles.above[unsigned(card)] = 0
    for card in each(tops):
        cover, above, below = NO_CARD, 0, 0
        while card != NO_CARD:
            piles.above[unsigned(card)], piles.cover[unsigned(card)] = above, cover
            reachable |= (bit_count(above) <= empty_cells and not above & safe) << card
            above |= 1 << card
            card, cover = game.under[unsigned(card), unsigned(bits.code_of(state, card))], card
        while cover != NO_CARD:
            piles.below[unsigned(cover)] = below
            blockers |= is_blocker(cover, below) << cover
            below |= 1 << cover
            unmoved |= (below & changed == 0) << cover
            cover = piles.cover[unsigned(cover)]
    on_nothing = state[2] & (state[0] | state[1])  # On the table, in a cell or home.
    return blockers, EVERY_CARD & ~(on_nothing | blockers), unmoved, reachable


@inlined
def list_moves(
    game: EncodedGame, state: State, piles: PileIndex, reachable: int, moves: Int64s
) -> int:
    """Fill `moves` with every compound move, and return how many."""
    home, cells, bottoms = bits.at_home(state), bits.in_cells(state), bits.on_table(state)
    safe, empty_cells = safe_now(game, home), game.cells - bit_count(cells)
    cards = reachable | cells | worth_taking_back(game, home)
    to_home, _, to_table, to_cell = legal_moves(game, state, cards, 0)
    total = 0
    for card in each(cards):
        bit, above = 1 << card, piles.above[unsigned(card)]
        if bit & (to_home | to_cell & home):
            code = bits.IN_CELL if bit & home else bits.AT_HOME
            moves[unsigned(total)] = 512 * NO_CARD + 8 * card + code
            total += 1
        if bit & safe:
            continue
        if bit & to_table & ~bottoms:
            moves[unsigned(total)] = 512 * NO_CARD + 8 * card + bits.ON_TABLE
            total += 1
        for base in each(game.bases[unsigned(card)] & reachable & ~safe & ~above):
            deepest = piles.cover[unsigned(base)]
            if deepest != card and bit_count(above | piles.above[unsigned(base)]) <= empty_cells:
                code = bits.build_code(game, card, base)
                moves[unsigned(total)] = 512 * deepest + 8 * card + code
                total += 1
        # If no pile is empty, one can be emptied for the card, unless it is on the table already.
        bases = (bottoms & reachable & ~safe) * (game.refills and not bit & (to_table | bottoms))
        for deepest in each(bases):
            if bit_count(above | piles.above[unsigned(deepest)]) < empty_cells:
                moves[unsigned(total)] = 512 * deepest + 8 * card + bits.ON_TABLE
                total += 1
    return total


@inlined
def cleared_cards(piles: PileIndex, move: int) -> int:
    """Return the cards that go to cells first. The card that then moves may be one of them."""
    deepest, cards = move >> 9, int(piles.above[unsigned(move >> 3 & 63)])
    if deepest != NO_CARD:
        cards |= int(piles.above[unsigned(deepest)]) | 1 << deepest
    return cards


@inlined
def after_move(game: EncodedGame, state: State, cleared: int, card: int, code: int) -> State:
    """Return the position after the move and the autoplay that follows it."""
    uncovered = (bits.code_of(state, card) <= bits.ON_TABLE) << card
    tops = (state[TOPS] | uncovered) & ~cleared
    state = state[0] & ~cleared, state[1] | cleared, state[2] | cleared, tops
    return after_autoplay(game, bits.after_move(game, state, card, code))

"""A position as four integers, and the rules as bit operations on them.

A card is the number `4 * (rank - 1) + suit`, and a set of cards is an integer with those bits set.
Each card has a three-bit *code* for what it rests on, with one bit in each of a state's first three
integers. The fourth integer is the set of cards on top of piles. A move is `8 * card + new code`.

Piles and cells are not numbered, so positions that differ only in their order have the same state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winery.solver.kernel.compiling import bit_count, compiled, inlined, lowest_bit, unsigned

Int64s = NDArray[np.int64]
State = tuple[int, int, int, int]
TOPS = 3
"""Where a state has its set of top cards."""

AS_AT_START = 0
"""The code of a card that still lies where the search found it, and could not be built there."""
# Codes 1 to 4: built on the first to fourth of the cards that it may be built on.
ON_TABLE, IN_CELL, AT_HOME = 5, 6, 7

NO_CARD = 52
EVERY_CARD = (1 << 52) - 1
CLUBS = EVERY_CARD // 15

IN_SUIT, ALTERNATE_COLOURS, ANY_SUIT = range(3)


class EncodedGame(NamedTuple):
    """A game's rules, and where each card lay when the search began."""

    piles: int
    cells: int
    building: int
    refills: bool
    takes_back: bool
    bases: Int64s
    """For each card, the set of cards that it may be built on."""
    under: Int64s
    """For each card and code, the card directly under it, or `NO_CARD`."""
    below_at_start: Int64s
    """For each card, the set of cards below it when the search began."""


@inlined
def code_of(state: State, card: int) -> int:
    return (state[0] >> card & 1) | (state[1] >> card & 1) << 1 | (state[2] >> card & 1) << 2


@inlined
def build_code(game: EncodedGame, card: int, base_bit: int) -> int:
    """The code of a card that is built on a base. `base_bit` is `1 << base`."""
    return 1 + bit_count(game.bases[unsigned(card)] & base_bit - 1)


@inlined
def at_home(state: State) -> int:
    return state[0] & state[1] & state[2]


@inlined
def in_cells(state: State) -> int:
    return ~state[0] & state[1] & state[2]


@inlined
def needed_next(home: int) -> int:
    """The next card for each foundation."""
    return (home << 4 | 15) & ~home & EVERY_CARD


@inlined
def foundation_tops(home: int) -> int:
    return home & ~(home >> 4)


@inlined
def _swap_adjacent_suits(cards: int) -> int:
    """Clubs with diamonds, and hearts with spades."""
    return (cards & CLUBS * 5) << 1 | cards >> 1 & CLUBS * 5


@inlined
def _swap_distant_suits(cards: int) -> int:
    """Clubs with hearts, and diamonds with spades."""
    return (cards & CLUBS * 3) << 2 | cards >> 2 & CLUBS * 3


@inlined
def safe_if_next(building: int, home: int) -> int:
    """The cards that `engine.autoplay` would call safe if their foundation needed them next."""
    if building == IN_SUIT:
        return EVERY_CARD
    two_above = home << 8 | 0xFF
    own_colour = two_above if building == ANY_SUIT else home << 12 | 0xFFF
    other_colour = _swap_adjacent_suits(two_above) & _swap_distant_suits(two_above)
    return other_colour & _swap_adjacent_suits(_swap_distant_suits(own_colour))


@inlined
def buildable_on(building: int, tops: int) -> int:
    """The cards that may be built on at least one of `tops`."""
    if building == IN_SUIT:
        return tops >> 4 | tops << 4
    cards = _swap_adjacent_suits(tops) | _swap_distant_suits(tops)
    if building == ANY_SUIT:
        cards |= _swap_adjacent_suits(cards)
    return cards >> 4


@inlined
def cards_below(game: EncodedGame, state: State, card: int) -> int:
    cards = 0
    while True:
        code = code_of(state, card)
        if code == AS_AT_START:
            return cards | int(game.below_at_start[unsigned(card)])
        if code >= ON_TABLE:
            return cards
        card = game.under[unsigned(card), unsigned(code)]
        cards |= 1 << card


@inlined
def after_move(game: EncodedGame, state: State, card: int, code: int) -> State:
    bit, old, under = 1 << card, code_of(state, card), game.under[unsigned(card)]
    tops = (state[TOPS] | 1 << under[unsigned(old)]) & ~(1 << under[unsigned(code)])
    tops = (tops | bit if code <= ON_TABLE else tops & ~bit) & EVERY_CARD
    change = old ^ code
    return (
        state[0] ^ (change & 1) << card,
        state[1] ^ (change >> 1 & 1) << card,
        state[2] ^ (change >> 2) << card,
        tops,
    )


@inlined
def after_autoplay(game: EncodedGame, state: State) -> State:
    """The position once every safe card has gone home."""
    while True:
        home, free = at_home(state), state[TOPS] | in_cells(state)
        safe = free & needed_next(home) & safe_if_next(game.building, home)
        if not safe:
            return state
        state = after_move(game, state, lowest_bit(safe), AT_HOME)


@inlined
def append_moves(cards: int, code: int, moves: Int64s, total: int) -> int:
    """Write a move for each card after the first `total` moves, and return the new total."""
    while cards:
        moves[unsigned(total)] = 8 * lowest_bit(cards) + code
        total += 1
        cards &= cards - 1
    return total


@inlined
def append_builds(game: EncodedGame, free: int, tops: int, moves: Int64s, total: int) -> int:
    """Like `append_moves`, for every way to build one of `free` on one of `tops`."""
    free &= buildable_on(game.building, tops)
    while free:
        card = lowest_bit(free)
        free &= free - 1
        bases = game.bases[unsigned(card)] & tops
        while bases:
            moves[unsigned(total)] = 8 * card + build_code(game, card, bases & -bases)
            total += 1
            bases &= bases - 1
    return total


@compiled
def encode_start(game: EncodedGame, cards: bytes, heights: bytes) -> State:
    """The state to search from. It also records in `game` where each card lies.

    `cards` lists each pile from the bottom, then the cards in cells. The others are home.
    """
    state, taken = (EVERY_CARD, EVERY_CARD, EVERY_CARD, 0), 0
    for height in heights:
        base, below = NO_CARD, 0
        for at in range(taken, taken + height):
            card = cards[at] & 63
            game.under[card, AS_AT_START], game.below_at_start[card] = base, below
            code = ON_TABLE if base == NO_CARD else AS_AT_START
            if game.bases[card] >> base & 1:
                code = build_code(game, card, 1 << base)
            state = after_move(game, state, card, code)
            base, below = card, below | 1 << card
        taken += height
    for at in range(taken, len(cards)):
        state = after_move(game, state, cards[at] & 63, IN_CELL)
    return state

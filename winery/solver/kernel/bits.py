"""A position as four integers, and moving a card in it.

A card is the number `4 * (order - 1) + suit`, so ranks are turned round until the base rank is the
ace. A set of cards is an integer with those bits set. A stock is any number of cards in cells.
Each card has a three-bit *code* for what it rests on, with one bit in each of a state's first three
integers. The fourth integer is the set of cards on top of piles. A move is `8 * card + new code`.

Piles and cells are not numbered, so positions that differ only in their order have the same state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winery.solver.kernel.compiling import bit_count, compiled, inlined, unsigned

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

BUILDINGS = "IN_SUIT", "ALTERNATE_COLOURS", "ANY_SUIT", "ALTERNATE_UP_OR_DOWN"
IN_SUIT, ALTERNATE_COLOURS, ANY_SUIT, ALTERNATE_UP_OR_DOWN = range(len(BUILDINGS))


class EncodedGame(NamedTuple):
    """A game's rules, and where each card lay when the search began."""

    piles: int
    cells: int
    """How many cards the cells take. It is 0 if they are never refilled."""
    building: int
    refills: bool
    takes_back: bool
    bases: Int64s
    """For each card, the set of cards that it may be built on."""
    under: Int64s
    """For each card and code, the card directly under it, or `NO_CARD`."""
    below_at_start: Int64s
    """For each card, the set of cards below it when the search began."""
    other_rules: Int64s
    """Only an `ExtendedGame` has any: the sets of cards that `rules` names."""


class ExtendedGame(EncodedGame):
    """A game that is not `is_plain`. Numba compiles each search again for it, when first used."""


@inlined
def code_of(state: State, card: int) -> int:
    return (state[0] >> card & 1) | (state[1] >> card & 1) << 1 | (state[2] >> card & 1) << 2


@inlined
def build_code(game: EncodedGame, card: int, base: int) -> int:
    """Return the code of a card that is built on a base."""
    return 1 + bit_count(game.bases[unsigned(card)] & (1 << base) - 1)


@inlined
def moved(state: State) -> int:
    """Return the cards whose code is not `AS_AT_START`."""
    return state[0] | state[1] | state[2]


@inlined
def at_home(state: State) -> int:
    return state[0] & state[1] & state[2]


@inlined
def in_cells(state: State) -> int:
    return ~state[0] & state[1] & state[2]


@inlined
def on_table(state: State) -> int:
    return state[0] & ~state[1] & state[2]


@inlined
def needed_next(home: int) -> int:
    """Return the next card for each foundation."""
    return (home << 4 | 15) & ~home & EVERY_CARD


@inlined
def foundation_tops(home: int) -> int:
    return home & ~(home >> 4)


@inlined
def swap_adjacent_suits(cards: int) -> int:
    """Swap clubs with diamonds, and hearts with spades."""
    return (cards & CLUBS * 5) << 1 | cards >> 1 & CLUBS * 5


@inlined
def swap_distant_suits(cards: int) -> int:
    """Swap clubs with hearts, and diamonds with spades."""
    return (cards & CLUBS * 3) << 2 | cards >> 2 & CLUBS * 3


@inlined
def safe_building_down(home: int, ignores_colour: bool) -> int:
    """Return the cards that are safe once they are needed, in a game that builds down."""
    two_above = home << 8 | 0xFF
    own_colour = two_above if ignores_colour else home << 12 | 0xFFF
    other_colour = swap_adjacent_suits(two_above) & swap_distant_suits(two_above)
    return other_colour & swap_adjacent_suits(swap_distant_suits(own_colour))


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
    old, under = code_of(state, card), game.under[unsigned(card)]
    tops = (state[TOPS] | 1 << under[unsigned(old)]) & ~(1 << under[unsigned(code)])
    # A card that goes from pile to pile stays a top card, or stays under the rest of its run.
    tops = (tops ^ ((code <= ON_TABLE) != (old <= ON_TABLE)) << card) & EVERY_CARD
    change = old ^ code
    return (
        state[0] ^ (change & 1) << card,
        state[1] ^ (change >> 1 & 1) << card,
        state[2] ^ (change >> 2) << card,
        tops,
    )


@compiled
def encode_start(game: EncodedGame, cards: bytes, heights: bytes, unbuilt: int) -> State:
    """Return the state to search from. It also records in `game` where each card lies.

    `cards` lists each pile from the bottom, then the cards in cells. The others are home. A card
    that lies on one of `unbuilt` does not count as built on it.
    """
    state, taken = (EVERY_CARD, EVERY_CARD, EVERY_CARD, 0), 0
    for height in heights:
        base, below = NO_CARD, 0
        for at in range(taken, taken + height):
            card = cards[at] & 63
            game.under[card, AS_AT_START], game.below_at_start[card] = base, below
            code = ON_TABLE if base == NO_CARD else AS_AT_START
            if (game.bases[card] & ~unbuilt) >> base & 1:
                code = build_code(game, card, base)
            state = after_move(game, state, card, code)
            base, below = card, below | 1 << card
        taken += height
    for at in range(taken, len(cards)):
        state = after_move(game, state, cards[at] & 63, IN_CELL)
    return state

"""The places where a card can be, and moves. "Home" means the foundations."""

from enum import IntEnum
from typing import NamedTuple

from winery.engine import vocabulary
from winery.engine.cards import DECK, UNSEEN, Card
from winery.words import Words, in_english, say, tr

MAX_PILES = 12
CELL_LETTERS = "abcd"


class Zone(IntEnum):
    """The kinds of place. No value is a rank, or a `Place` could be equal to a `Card`."""

    FOUNDATION = 20
    PILE = 21
    CELL = 22
    WASTE = 23


class Place(NamedTuple):
    zone: Zone
    slot: int = 0
    """The index of the pile or cell. All four foundations are the one place `HOME`."""

    @property
    def code(self) -> str:
        """The place as it is stored: `1` to `12`, `a` to `d`, `f` for home or `w` for the waste."""
        if self.zone is Zone.PILE:
            return str(self.slot + 1)
        if self.zone is Zone.CELL:
            return CELL_LETTERS[self.slot]
        return "w" if self.zone is Zone.WASTE else "f"

    @property
    def words(self) -> str:
        """The place as players read it, such as `pile 3`."""
        if self.zone is Zone.FOUNDATION:
            return vocabulary.HOME
        if self.zone is Zone.WASTE:
            return tr("the waste")
        kind = vocabulary.PILE if self.zone is Zone.PILE else vocabulary.CELL
        return Words(lambda: f"{say(kind)} {self.code}")

    def __str__(self) -> str:
        return in_english(self.words)


HOME = Place(Zone.FOUNDATION)
WASTE = Place(Zone.WASTE)
PILES = tuple(Place(Zone.PILE, slot) for slot in range(MAX_PILES))
CELLS = tuple(Place(Zone.CELL, slot) for slot in range(len(CELL_LETTERS)))
PLACES = {place.code: place for place in (HOME, *PILES, *CELLS)}
"""Every place that a card can be moved to, keyed by its code."""


class Move(NamedTuple):
    """A card and where it goes. The move of a run names its deepest card."""

    card: Card
    to: Place

    @property
    def code(self) -> str:
        """The move as it is stored and printed, such as `8D>10`."""
        return _CODES[self]

    def __repr__(self) -> str:
        return self.code


DRAW = Move(UNSEEN, WASTE)
"""Turns a card from the stock to the waste, or turns the waste over if the stock is empty."""
MOVES = {
    f"{card.code}>{code}": Move(card, place) for card in DECK for code, place in PLACES.items()
} | {"draw": DRAW}
"""Every move, keyed by its code."""
_CODES = {move: code for code, move in MOVES.items()}


def count_moves(written: str) -> int:
    """Return the number of moves in a stored line or log, without reading them."""
    return written.count(">") + written.count(DRAW.code)

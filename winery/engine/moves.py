"""The places where a card can be, and moves. "Home" means the foundations."""

from enum import IntEnum
from typing import NamedTuple

from winery.engine.cards import DECK, Card

MAX_PILES = 10
CELL_LETTERS = "abcd"


class Zone(IntEnum):
    FOUNDATION = 0
    PILE = 1
    CELL = 2


class Place(NamedTuple):
    zone: Zone
    slot: int = 0
    """The index of the pile or cell. All four foundations are the one place `HOME`."""

    @property
    def code(self) -> str:
        """The place as it is stored: `1` to `10`, `a` to `d`, or `f` for the foundations."""
        if self.zone is Zone.PILE:
            return str(self.slot + 1)
        return CELL_LETTERS[self.slot] if self.zone is Zone.CELL else "f"

    def __str__(self) -> str:
        return "home" if self == HOME else f"{self.zone.name.lower()} {self.code}"


HOME = Place(Zone.FOUNDATION)
PILES = tuple(Place(Zone.PILE, slot) for slot in range(MAX_PILES))
CELLS = tuple(Place(Zone.CELL, slot) for slot in range(len(CELL_LETTERS)))
PLACES = {place.code: place for place in (HOME, *PILES, *CELLS)}
"""Every place, keyed by its code."""


class Move(NamedTuple):
    card: Card
    to: Place

    @property
    def code(self) -> str:
        """The move as it is stored and printed, such as `8D>10`."""
        return _CODES[self]

    def __repr__(self) -> str:
        return self.code


MOVES = {
    f"{card.code}>{code}": Move(card, place) for card in DECK for code, place in PLACES.items()
}
"""Every move of any card to any place, keyed by its code."""
_CODES = {move: code for code, move in MOVES.items()}

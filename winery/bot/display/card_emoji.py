"""The application's own emoji, which put a card's face on a button.

A process serves one application, so which emoji can be used is kept here for the whole process.
"""

import logging
from collections.abc import Mapping
from typing import NamedTuple

from discord import PartialEmoji

from winery.engine.cards import DECK, Card, Suit

log = logging.getLogger(__name__)

_RANKS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
_FOUR_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "blue"}


class Face(NamedTuple):
    card: Card | None
    four_colour: bool = False

    @property
    def name(self) -> str:
        """What a screen reader says. An emoji is uploaded once, so a new look needs a new name."""
        if self.card is None:
            return "empty"
        name = f"{_RANKS[self.card.rank - 1]}_of_{self.card.suit.name.lower()}"
        colour = self.four_colour and _FOUR_COLOURS.get(self.card.suit)
        return f"{name}_in_{colour}" if colour else name


FACES = tuple(Face(card, four_colour) for four_colour in (False, True) for card in (None, *DECK))
Emoji = Mapping[Face, PartialEmoji]
"""An emoji for every face, or none at all."""

_MOST_REJECTIONS = 20
"""In a row. Discord rejects a few in a hundred at random, so it takes this many to show a fault."""

_usable: dict[Face, PartialEmoji] = {}
_rejections = 0


def usable() -> Emoji:
    return _usable


def use(ids: Mapping[str, int]) -> None:
    """Given the ids of the application's emoji by name, use them if no face is missing."""
    accepted()
    _usable.clear()
    if all(face.name in ids for face in FACES):
        _usable.update({face: PartialEmoji(name=face.name, id=ids[face.name]) for face in FACES})


def accepted() -> None:
    global _rejections
    _rejections = 0


def rejected(error: Exception) -> None:
    """If Discord takes no card faces at all, keys have labels until the emoji are next loaded."""
    global _rejections
    _rejections += 1
    if _rejections == _MOST_REJECTIONS:
        log.warning("Discord keeps rejecting the card faces, so keys have plain labels: %s", error)
        _usable.clear()

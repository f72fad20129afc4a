"""The rules of each game, declared as data.

A stored game refers to its rules by id, so any change to a game's rules needs a new id.
"""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from winery.engine.cards import DECK, Card
from winery.engine.errors import Refusal
from winery.engine.text import listed, quoted


class Building(Enum):
    """Which card may be put on which. Each value completes "A card goes on a card that is…"."""

    ALTERNATE_COLOURS = "one rank higher and of the other colour"
    IN_SUIT = "one rank higher or lower in the same suit"
    ANY_SUIT = "one rank higher, of any suit"

    def fits(self, card: Card, onto: Card) -> bool:
        difference = onto.rank - card.rank
        match self:
            case Building.ALTERNATE_COLOURS:
                return difference == 1 and card.suit.is_red != onto.suit.is_red
            case Building.IN_SUIT:
                return abs(difference) == 1 and card.suit == onto.suit
            case Building.ANY_SUIT:
                return difference == 1

    @cached_property
    def bases(self) -> dict[Card, frozenset[Card]]:
        return {card: frozenset(onto for onto in DECK if self.fits(card, onto)) for card in DECK}

    @cached_property
    def takers(self) -> dict[Card, tuple[Card, ...]]:
        """For each card, the cards that may be put on it. This is the inverse of `bases`."""
        return {onto: tuple(card for card in DECK if self.fits(card, onto)) for onto in DECK}


@dataclass(frozen=True)
class Rules:
    id: str
    name: str
    piles: int
    building: Building
    cells: int = 0
    refills: bool = True
    """Whether a card may be moved to an empty pile."""
    takes_back: bool = True
    """Whether a card may leave a foundation."""
    aces_home: int = 0
    """How many aces leave the shuffled deck for the foundations before the deal."""
    deals_home: bool = False
    """Whether a card that fits a foundation goes there as it is dealt."""
    sinks_kings: bool = False
    """Whether the kings in each pile are moved to the bottom of that pile after the deal."""
    deals_to_cells: bool = True
    """Whether the last cards of the deck are dealt to the cells, which otherwise start empty."""

    @property
    def bases(self) -> dict[Card, frozenset[Card]]:
        """For each card, the cards it may be put on."""
        return self.building.bases


WINERY = Rules("winery", "Winery", piles=10, cells=2, building=Building.ALTERNATE_COLOURS)
FORTRESS = Rules("fortress", "Fortress", piles=10, building=Building.IN_SUIT)
_EIGHT_PILES = Rules("", "", piles=8, building=Building.ANY_SUIT, takes_back=False)

GAMES = {
    rules.id: rules
    for rules in (
        WINERY,
        FORTRESS,
        replace(WINERY, id="vineyard", name="Vineyard", cells=0),
        replace(FORTRESS, id="bastion", name="Bastion", cells=2),
        replace(_EIGHT_PILES, id="streets-and-alleys", name="Streets and Alleys"),
        replace(_EIGHT_PILES, id="beleaguered-castle", name="Beleaguered Castle", aces_home=4),
        replace(_EIGHT_PILES, id="citadel", name="Citadel", aces_home=4, deals_home=True),
        Rules(
            "good-measure",
            "Good Measure",
            piles=10,
            building=Building.ANY_SUIT,
            refills=False,
            aces_home=2,
            sinks_kings=True,
        ),
        Rules(
            "freecell",
            "FreeCell",
            piles=8,
            cells=4,
            building=Building.ALTERNATE_COLOURS,
            takes_back=False,
            deals_to_cells=False,
        ),
    )
}


def find_rules(name: str) -> Rules:
    """Return the game with this id or name, ignoring upper and lower case."""
    rules = GAMES.get("-".join(name.lower().split()).replace("free-cell", "freecell"))
    if rules is None:
        raise Refusal(f"There is no game called {quoted(name)}; choose {listed(GAMES, 'or')}.")
    return rules

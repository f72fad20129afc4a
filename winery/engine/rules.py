"""The rules of each game, declared as data.

A stored game refers to its rules by id, so any change to a game's rules needs a new id.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache, partial

from winery.engine.cards import ACE, DECK, KING, Card
from winery.engine.errors import Refusal
from winery.engine.text import quoted
from winery.words import one_of, tr


class Building(Enum):
    """Which card may be put on which. `describe_rules` has the sentence for each."""

    ALTERNATE_COLOURS = "one rank higher and of the other colour"
    IN_SUIT = "one rank higher or lower in the same suit"
    ANY_SUIT = "one rank higher, of any suit"
    ALTERNATE_UP_OR_DOWN = "one rank higher or lower and of the other colour"

    @property
    def is_two_way(self) -> bool:
        return self in (Building.IN_SUIT, Building.ALTERNATE_UP_OR_DOWN)

    def fits(self, card: Card, onto: Card, *, wraps: bool = False) -> bool:
        difference = onto.rank - card.rank
        if wraps and abs(difference) == KING - ACE:
            difference = 1 if card.rank == KING else -1
        if difference != 1 and not (difference == -1 and self.is_two_way):
            return False
        if self is Building.IN_SUIT:
            return card.suit == onto.suit
        return self is Building.ANY_SUIT or card.suit.is_red != onto.suit.is_red


@cache
def _bases(building: Building, wraps: bool) -> dict[Card, frozenset[Card]]:
    fits = partial(building.fits, wraps=wraps)
    return {card: frozenset(onto for onto in DECK if fits(card, onto)) for card in DECK}


@cache
def _takers(building: Building, wraps: bool) -> dict[Card, tuple[Card, ...]]:
    bases = _bases(building, wraps)
    return {onto: tuple(card for card in DECK if onto in bases[card]) for onto in DECK}


class FaceDown(Enum):
    """Which cards of each pile are dealt face down. One turns up when it is uncovered."""

    NONE = auto()
    EVERY_OTHER = auto()
    """The first, the third and so on."""
    ALL_BUT_TOP = auto()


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
    refills_cells: bool = True
    """Whether a card may be moved to an empty cell. If not, the cells are reserves."""
    wraps: bool = False
    """Whether king and ace are neighbours in the piles."""
    chooses_base: bool = False
    """Whether the first card home sets the first rank of every foundation. Such cards stay home."""
    base_comes_first: bool = False
    """Whether choosing the base must be the first move."""
    moves_runs: bool = False
    """Whether cards that are built on each other move together, in one move."""
    refills_with_runs: bool = True
    """Whether an empty pile takes a run as well as a single card, in a game that moves runs."""
    refills_with_kings: bool = False
    """Whether an empty pile takes only a king."""
    face_down: FaceDown = FaceDown.NONE
    staircase: bool = False
    """Whether the first pile is dealt one card, the second two, and so on."""
    stock: int = 0
    """How many cards are left as a stock. They are drawn one at a time, in any number of passes."""
    summary: str = field(default="", compare=False, repr=False)
    """A line of up to 100 characters that tells this game from the others in a menu."""

    def __hash__(self) -> int:
        return hash(self.id)  # Rules are a key of caches that every tap reads.

    @property
    def bases(self) -> dict[Card, frozenset[Card]]:
        """For each card, the cards it may be put on."""
        return _bases(self.building, self.wraps)

    @property
    def takers(self) -> dict[Card, tuple[Card, ...]]:
        """For each card, the cards that may be put on it. This is the inverse of `bases`."""
        return _takers(self.building, self.wraps)

    @property
    def is_open(self) -> bool:
        """Whether every card is face up from the deal."""
        return not self.stock and self.face_down is FaceDown.NONE


WINERY = Rules(
    "winery",
    "Winery",
    piles=10,
    cells=2,
    building=Building.ALTERNATE_COLOURS,
    summary=tr("All face up, one card moves at a time, and two cells can each park a card."),
)
FORTRESS = Rules(
    "fortress",
    "Fortress",
    piles=10,
    building=Building.IN_SUIT,
    summary=tr("Every card is face up, and builds up or down on its own suit."),
)
KLONDIKE = Rules(
    "klondike",
    "Klondike",
    piles=7,
    building=Building.ALTERNATE_COLOURS,
    moves_runs=True,
    refills_with_kings=True,
    face_down=FaceDown.ALL_BUT_TOP,
    staircase=True,
    stock=24,
    summary=tr("The Solitaire that you know from Windows, drawing one card at a time."),
)
_CHESSBOARD = replace(
    FORTRESS,
    id="chessboard",
    name="Chessboard",
    takes_back=False,
    wraps=True,
    chooses_base=True,
    summary=tr("Fortress in which you choose the rank that goes home first."),
)
_EIGHT_PILES = Rules("", "", piles=8, building=Building.ANY_SUIT, takes_back=False)

GAMES = {
    rules.id: rules
    for rules in (
        WINERY,
        FORTRESS,
        replace(
            WINERY,
            id="vineyard",
            name="Vineyard",
            cells=0,
            summary=tr("Every card is face up and moves alone. It is Winery without the cells."),
        ),
        replace(
            FORTRESS,
            id="bastion",
            name="Bastion",
            cells=2,
            summary=tr("Cards build up or down on their own suit. It is Fortress with two cells."),
        ),
        replace(
            _EIGHT_PILES,
            id="streets-and-alleys",
            name="Streets and Alleys",
            summary=tr("Eight face-up piles, and colour does not matter when you build."),
        ),
        replace(
            _EIGHT_PILES,
            id="beleaguered-castle",
            name="Beleaguered Castle",
            aces_home=4,
            summary=tr("The aces start at home, and colour does not matter when you build."),
        ),
        replace(
            _EIGHT_PILES,
            id="citadel",
            name="Citadel",
            aces_home=4,
            deals_home=True,
            summary=tr(
                "Low cards go home as they are dealt, and colour does not matter when you build."
            ),
        ),
        Rules(
            "good-measure",
            "Good Measure",
            piles=10,
            building=Building.ANY_SUIT,
            refills=False,
            aces_home=2,
            sinks_kings=True,
            summary=tr("Colour does not matter when you build, and an empty pile stays empty."),
        ),
        Rules(
            "freecell",
            "FreeCell",
            piles=8,
            cells=4,
            building=Building.ALTERNATE_COLOURS,
            takes_back=False,
            deals_to_cells=False,
            summary=tr(
                "The one from Windows: every card is face up, and four cells can each park a card."
            ),
        ),
        _CHESSBOARD,
        replace(
            _CHESSBOARD,
            id="lasker",
            name="Lasker",
            moves_runs=True,
            summary=tr("Chessboard in which a run of one suit moves as one."),
        ),
        Rules(
            "castles-end",
            "Castles End",
            piles=10,
            cells=2,
            building=Building.ALTERNATE_UP_OR_DOWN,
            refills_cells=False,
            wraps=True,
            chooses_base=True,
            base_comes_first=True,
            summary=tr("Build up or down in red and black, from a first rank that you choose."),
        ),
        Rules(
            "martha",
            "Martha",
            piles=12,
            building=Building.ALTERNATE_COLOURS,
            aces_home=4,
            moves_runs=True,
            refills_with_runs=False,
            face_down=FaceDown.EVERY_OTHER,
            summary=tr("Twelve short piles, half face down, and no stock."),
        ),
        KLONDIKE,
    )
}


OPEN_GAMES = tuple(rules for rules in GAMES.values() if rules.is_open)
"""The games with no hidden card. Only these have par and puzzles, and can be imported."""
_OTHER_NAMES = {
    "free-cell": "freecell",
    "chess-board": "chessboard",
    "castle's-end": "castles-end",
    "solitaire": "klondike",
    "patience": "klondike",
}


def find_rules(name: str) -> Rules:
    """Return the game with this id or name, ignoring upper and lower case."""
    typed = "-".join(name.lower().replace("’", "'").split())
    if rules := GAMES.get(_OTHER_NAMES.get(typed, typed)):
        return rules
    shown, games = quoted(name), one_of(GAMES)
    raise Refusal(tr("There is no game called {text}; choose {games}.", text=shown, games=games))

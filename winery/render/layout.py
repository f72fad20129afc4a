"""The size and position, in pixels, of each part of a board's picture.

The *shelf* is the dark band across the top. It holds the *slots*, which are the cells and the
foundations, and under them the pile numbers. The piles lie on the *cloth* below it. A tall pile
is squeezed until a card shows 36 pixels, the least that reads on a phone. Then the picture grows.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from winery.engine.cards import SHOWN_SUITS, UNSEEN, Card
from winery.engine.moves import CELLS, PILES, WASTE, Place, Zone
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.render import cards

WIDTH = 1100
HEIGHT = 700
"""A ratio of 11:7 fills Discord's picture box. A wider picture flickers while it loads."""
SLOT_TOP = 10
SLOT_HEIGHT = 116
LABEL_TOP = 132
LABEL_HEIGHT = 44
SHELF_HEIGHT = 180
PILE_TOP = 190
_MARGIN = 6
_WIDEST_CARD, _WIDEST_GAP = 134, 20
STOCK_COLUMN, WASTE_COLUMN = 0, 1
_KEYS_IN_A_ROW = 4


@cache
def key_rows(rules: Rules) -> list[tuple[Place, ...]]:
    """Return the places in each row of the keypad. The picture groups its piles the same way.

    Cells share the first row with the piles under them. The waste shares its row only with Draw.
    """
    places = CELLS[: rules.cells] + PILES[: rules.piles]
    rows = [places[n : n + _KEYS_IN_A_ROW] for n in range(0, len(places), _KEYS_IN_A_ROW)]
    return [(WASTE,), *rows] if rules.stock else rows


@dataclass(frozen=True)
class BoardLayout:
    position: Position
    """The position as the player sees it."""
    least_height: int = HEIGHT

    @cached_property
    def height(self) -> int:
        """The picture's height, which grows only if a pile does not fit at the closest spacing."""
        tallest = max(_length(pile, cards.STRIPS[-1]) for pile in self.position.piles)
        return max(self.least_height, PILE_TOP + tallest + cards.CORNER + _MARGIN)

    @cached_property
    def card_width(self) -> int:
        return min((WIDTH - 2 * _MARGIN) // len(self.position.piles) - 2, _WIDEST_CARD)

    @cached_property
    def column_width(self) -> int:
        """The width of a card plus the gap after it."""
        spread = (WIDTH - 2 * _MARGIN - self.card_width) // (len(self.position.piles) - 1)
        return min(spread, self.card_width + _WIDEST_GAP)

    def left(self, column: int) -> int:
        return max(_MARGIN, self.column_width - self.card_width) + column * self.column_width

    @property
    def first_foundation(self) -> int:
        """The foundations are in the last four columns, starting with this one."""
        return len(self.position.piles) - len(SHOWN_SUITS)

    def column(self, place: Place, card: Card) -> int:
        if place.zone is Zone.FOUNDATION:
            return self.first_foundation + SHOWN_SUITS.index(card.suit)
        if place.zone is Zone.WASTE:
            return STOCK_COLUMN if card == UNSEEN else WASTE_COLUMN
        return place.slot

    def spacing(self, count: int, face_down: int = 0) -> tuple[int, bool]:
        """Return how many pixels show of each face-up card of a pile, and if its top is whole."""
        room = self.height - PILE_TOP - _MARGIN - face_down * cards.BACK_STRIP
        count -= face_down
        for strip in cards.STRIPS[:3]:
            if (count - 1) * strip + cards.HEIGHT <= room:
                return strip, True
        return next(s for s in cards.STRIPS[2:] if count * s + cards.CORNER <= room), False

    def box(self, place: Place, card: Card) -> tuple[int, int, int]:
        """Return the left, top and height of a place's top card, or of the run that `card` heads.

        `card` also picks a foundation, or if it is `UNSEEN`, the stock.
        """
        left = self.left(self.column(place, card))
        if place.zone is not Zone.PILE:
            return left, SLOT_TOP, SLOT_HEIGHT
        pile = self.position.piles[place.slot]
        strip, whole = self.spacing(len(pile), pile.count(UNSEEN))
        first = pile.index(card) if self.position.rules.moves_runs and card in pile else -1
        height = cards.HEIGHT if whole else strip + cards.CORNER
        top = PILE_TOP + _length(pile[:first], strip)
        return left, top, _length(pile[first:-1], strip) + height

    def foot(self, place: Place, card: Card) -> tuple[float, float]:
        """Return a point low on the card that `box` locates, where an arrow can start or end."""
        left, top, height = self.box(place, card)
        return left + self.card_width / 2, top + max(height - 32, height * 0.8)


def _length(covered: tuple[Card, ...], strip: int) -> int:
    """Return the pixels that these cards take up in a pile."""
    return len(covered) * strip - covered.count(UNSEEN) * (strip - cards.BACK_STRIP)

"""The table and what is drawn on it besides piles: cells, foundations, numbers and frames."""

from enum import Enum, auto
from functools import cache

from PIL import Image

from winery.engine.cards import DECK, KING, Card, Suit
from winery.render import layout
from winery.render.encoding.palette import (
    BRASS,
    CLOTH,
    GOLD,
    ROSE,
    SHADOW,
    SHELF,
    WEAVE,
    Colour,
    blank,
)
from winery.render.sprites import cards
from winery.render.sprites.cards import Pack
from winery.render.sprites.drawing import Sheet, Sprite, Typeface
from winery.render.sprites.ornaments import draw_glass, draw_vine

_MIDDLE = cards.WIDTH / 2
_VINE_HEIGHT = 110
FRAME = 5
"""The number of pixels by which a frame extends beyond its card."""


class Badge(Enum):
    """The style of a pile's number, which shows whether the last move left it or arrived there."""

    PLAIN = auto()
    LEFT = auto()
    ARRIVED = auto()


@cache
def _vine() -> Sprite:
    sheet = Sheet(layout.WIDTH, _VINE_HEIGHT, CLOTH)
    draw_vine(sheet, layout.WIDTH, 45, WEAVE)
    return sheet.sprite()


def empty_table(height: int) -> Image.Image:
    canvas = blank((layout.WIDTH, height), CLOTH)
    canvas.paste(blank((layout.WIDTH, layout.SHELF_HEIGHT), SHELF))
    canvas.paste(blank((layout.WIDTH, 3), BRASS), (0, layout.SHELF_HEIGHT))
    _vine().paste(canvas, 0, height - _VINE_HEIGHT)
    return canvas


@cache
def title(name: str, width: int) -> Sprite:
    sheet = Sheet(width, layout.SLOT_HEIGHT, SHELF)
    size = min(74, 1.75 * width / len(name))
    sheet.text(width / 2, 58 + size * 0.3, name, size, GOLD, face=Typeface.FANCY, widest=width - 8)
    return sheet.sprite()


@cache
def glass(cards_home: int) -> Sprite:
    """Draw the wine glass, which fills as cards go home."""
    sheet = Sheet(cards.WIDTH, layout.SLOT_HEIGHT, SHELF)
    draw_glass(sheet, _MIDDLE, 58, 1, cards_home / len(DECK))
    return sheet.sprite()


@cache
def empty_pile(width: int, refills: bool) -> Sprite:
    """Draw an empty pile. If the rules do not let it take a card, it is only a faint outline."""
    sheet, box = Sheet(width, cards.HEIGHT, CLOTH), (2, 2, width - 2, cards.HEIGHT - 2)
    sheet.box(box, cards.CORNER, SHELF if refills else None, ROSE if refills else WEAVE, 3)
    return sheet.sprite()


def draw_tab(sheet: Sheet, width: int, colour: Colour) -> None:
    """Draw the tab at the bottom of a card that shows a cell's letter or the next rank needed."""
    sheet.box((7, 64, width - 7, layout.SLOT_HEIGHT - 7), 6, colour)


def _slot(card: Card | None, pack: Pack) -> Sheet:
    if card:
        sheet = cards.indexed_card(card, pack, layout.SLOT_HEIGHT)
        draw_tab(sheet, pack.width, CLOTH)
    else:
        sheet = Sheet(pack.width, layout.SLOT_HEIGHT, SHELF)
        sheet.box((2, 2, pack.width - 2, layout.SLOT_HEIGHT - 2), cards.CORNER, SHADOW, ROSE, 3)
    return sheet


@cache
def cell(letter: str, card: Card | None, pack: Pack) -> Sprite:
    sheet = _slot(card, pack)
    sheet.text(pack.width / 2, 101, letter, 46, GOLD if card else ROSE)
    return sheet.sprite()


@cache
def foundation(suit: Suit, rank: int, pack: Pack) -> Sprite:
    sheet, x = _slot(Card(rank, suit) if rank else None, pack), pack.width / 2
    if rank == 0:
        cards.draw_index(sheet, Card(1, suit), cards.STRIPS[0] + 4, pack.width, ROSE)
        sheet.shape([(x, 76), (x + 15, 98), (x - 15, 98)], ROSE)
    elif rank == KING:
        sheet.line([(x - 17, 87), (x - 5, 98), (x + 17, 75)], GOLD, 7)
    else:
        sheet.shape([(x - 22, 76), (x - 9, 97), (x - 35, 97)], GOLD)
        sheet.text(x + 16, 102, Card(rank + 1, suit).rank_label, 44, GOLD)
    return sheet.sprite()


@cache
def pile_number(number: int, badge: Badge) -> Sprite:
    sheet = Sheet(cards.WIDTH, layout.LABEL_HEIGHT, SHELF)
    pill = (_MIDDLE - 36, 1, _MIDDLE + 36, layout.LABEL_HEIGHT - 1)
    if badge is not Badge.PLAIN:
        sheet.box(pill, 21, GOLD if badge is Badge.ARRIVED else None, GOLD, 3)
    sheet.text(_MIDDLE, 35, str(number), 38, SHELF if badge is Badge.ARRIVED else GOLD)
    return sheet.sprite()


@cache
def frame(card_width: int, height: int, colour: Colour) -> Sprite:
    """Draw a thick border with filled bottom corners, which can be seen without colour vision."""
    right, bottom = card_width + 2 * FRAME, height + 2 * FRAME
    sheet = Sheet(right, bottom, SHADOW)
    for line, width in ((SHADOW, 9.5), (colour, 7)):
        sheet.box((0, 0, right, bottom), cards.CORNER + FRAME, None, line, width)
    if height >= layout.SLOT_HEIGHT:
        for edge, inwards in ((0, 1), (right, -1)):
            for fill, size in ((SHADOW, 38), (colour, 34)):
                corner = [(edge, bottom - size), (edge + inwards * size, bottom), (edge, bottom)]
                sheet.shape(corner, fill)
    return sheet.sprite()

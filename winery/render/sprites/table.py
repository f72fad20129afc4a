"""The table and what is drawn on it besides piles: cells, foundations, numbers and frames."""

from functools import cache, lru_cache

from PIL import Image

from winery.engine.cards import ACE, KING, Card, Suit, rank_label
from winery.render import layout
from winery.render.encoding.palette import (
    BRASS,
    CLOTH,
    GOLD,
    IVORY,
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
from winery.render.sprites.ornaments import draw_vine
from winery.render.sprites.suits import draw_suit, suit_colour

_VINE_HEIGHT = 110
FRAME = 5
"""The number of pixels by which a frame extends beyond its card."""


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


@lru_cache(maxsize=32)
def title(name: str, width: int, subtitle: str = "") -> Sprite:
    sheet = Sheet(width, layout.SLOT_HEIGHT, SHELF)
    size, middle = min(48 if subtitle else 74, 1.75 * width / len(name)), 26 if subtitle else 58
    fancy = Typeface.FANCY
    sheet.text(width / 2, middle + size * 0.3, name, size, GOLD, face=fancy, widest=width - 8)
    if subtitle:
        sheet.text(width / 2, 106, subtitle, 58, IVORY, widest=width - 8)
    return sheet.sprite()


@cache
def empty_pile(width: int, refills: bool, only_kings: bool = False) -> Sprite:
    """Draw an empty pile. If the rules do not let it take a card, it is only a faint outline."""
    sheet, box = Sheet(width, cards.HEIGHT, CLOTH), (2, 2, width - 2, cards.HEIGHT - 2)
    sheet.box(box, cards.CORNER, SHELF if refills else None, ROSE if refills else WEAVE, 3)
    if only_kings:
        sheet.text(width / 2, 100, rank_label(KING), 68, ROSE)
    return sheet.sprite()


def _empty_slot(width: int) -> Sheet:
    sheet = Sheet(width, layout.SLOT_HEIGHT, SHELF)
    sheet.box((2, 2, width - 2, layout.SLOT_HEIGHT - 2), cards.CORNER, SHADOW, ROSE, 3)
    return sheet


@cache
def cell(letter: str, card: Card | None, pack: Pack) -> Sprite:
    sheet = cards.indexed_card(card, pack, layout.SLOT_HEIGHT) if card else _empty_slot(pack.width)
    sheet.text(pack.width / 2, 101, letter, 46, ROSE)
    return sheet.sprite()


@cache
def foundation(suit: Suit, rank: int, pack: Pack, base: int | None = ACE) -> Sprite:
    """Draw the top card, or if `rank` is 0, the outline of the first. No `base` is none yet."""
    if rank:
        sheet = cards.indexed_card(Card(rank, suit), pack, layout.SLOT_HEIGHT)
        draw_suit(sheet, suit, pack.width / 2, 84, 44, suit_colour(suit, pack.four_colour))
    elif base:
        sheet = _empty_slot(pack.width)
        cards.draw_index(sheet, Card(base, suit), cards.STRIPS[0] + 4, pack.width, ROSE)
    else:
        draw_suit(sheet := _empty_slot(pack.width), suit, pack.width / 2, 58, 48, ROSE)
    return sheet.sprite()


@cache
def stock(count: int, width: int) -> Sprite:
    sheet = cards.back_sheet(width, layout.SLOT_HEIGHT) if count else _empty_slot(width)
    sheet.text(width / 2, 80, str(count), 62, IVORY if count else ROSE)
    return sheet.sprite()


@cache
def waste(card: Card | None, pack: Pack) -> Sprite:
    return foundation(card.suit, card.rank, pack) if card else _empty_slot(pack.width).sprite()


@cache
def pile_number(number: int) -> Sprite:
    sheet = Sheet(cards.WIDTH, layout.LABEL_HEIGHT, SHELF)
    sheet.text(cards.WIDTH / 2, 35, str(number), 38, ROSE)
    return sheet.sprite()


@lru_cache(maxsize=64)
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

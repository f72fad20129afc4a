"""Card faces."""

from functools import cache

from winery.engine.cards import ACE, Card
from winery.render.courts import draw_court
from winery.render.palette import BRASS, IVORY, PARCHMENT, SHADOW, Colour
from winery.render.sheet import Sheet, Sprite
from winery.render.suits import draw_suit, ink

WIDTH = 106
HEIGHT = 152
CORNER = 11
STRIPS = (60, 52, 45, 40, 36)
"""How much of a covered card may show, roomiest first. The rank and suit are sized to fill it."""


def draw_index(sheet: Sheet, card: Card, strip: int, colour: Colour) -> None:
    """The rank and suit side by side, whole within the top `strip` pixels."""
    tall = strip * 0.67 + 2.6
    baseline = (strip + tall) / 2 + 0.5
    suit = min(tall + 2, 40)
    room = WIDTH - 18 - suit
    # A squeezed rank loses height but keeps most of its width, or a small 6 would pass for an 8.
    stretch = (STRIPS[0] / strip) ** 0.8
    sheet.text(
        8, baseline, card.rank_label, tall / 0.7, colour, align="l", stretch=stretch, widest=room
    )
    draw_suit(sheet, card.suit, WIDTH - 7 - suit / 2, baseline - tall / 2, suit, colour)


def blank_card(card: Card, height: int) -> Sheet:
    sheet = Sheet(WIDTH, height, SHADOW)
    sheet.box((0, 0, WIDTH, height), CORNER, SHADOW)
    sheet.box((2, 2, WIDTH - 2, height - 2), CORNER - 2, PARCHMENT if card.rank > 10 else IVORY)
    return sheet


def card_sheet(card: Card, four_colour: bool) -> Sheet:
    sheet, colour = blank_card(card, HEIGHT), ink(card.suit, four_colour)
    draw_index(sheet, card, STRIPS[0], colour)
    middle = WIDTH / 2
    if card.rank > 10:
        draw_court(sheet, card.rank, middle, HEIGHT - 4, colour)
    elif card.rank == ACE:
        sheet.box((middle - 40, 63, middle + 40, 143), 40, PARCHMENT, BRASS, 3)
        draw_suit(sheet, card.suit, middle, 103, 50, colour)
    else:
        draw_suit(sheet, card.suit, middle, 103, 64, colour)
    return sheet


@cache
def face(card: Card, four_colour: bool) -> Sprite:
    return card_sheet(card, four_colour).sprite()


@cache
def stub(card: Card, four_colour: bool, strip: int) -> Sprite:
    """A card cut down to its rank and suit, for one that is covered or has no more room."""
    sheet = blank_card(card, strip + CORNER)
    draw_index(sheet, card, strip, ink(card.suit, four_colour))
    return sheet.sprite()

"""Card faces."""

from functools import cache
from typing import NamedTuple

from winery.engine.cards import ACE, Card
from winery.render.encoding.palette import BRASS, IVORY, PARCHMENT, SHADOW, Colour
from winery.render.sprites.courts import draw_court
from winery.render.sprites.drawing import Face, Sheet, Sprite
from winery.render.sprites.suits import draw_suit, ink

WIDTH = 106
"""With ten piles; fewer leave room for wider cards."""
HEIGHT = 152
CORNER = 11
STRIPS = (60, 52, 45, 40, 36)
"""How much of a covered card may show, roomiest first. The rank and suit are sized to fill it."""


class Pack(NamedTuple):
    """How cards are drawn."""

    four_colour: bool = False
    width: int = WIDTH


def draw_index(sheet: Sheet, card: Card, strip: int, width: int, colour: Colour) -> None:
    """The rank and suit side by side, whole within the top `strip` pixels."""
    tall, wider = strip * 0.67 + 2.6, width / WIDTH
    baseline = (strip + tall) / 2 + 0.5
    suit, margin = min(tall + 2, 40 * wider), 7.5 * wider**2
    # A squeezed rank loses height but keeps most of its width, or a small 6 would pass for an 8.
    fit = {"stretch": wider * (STRIPS[0] / strip) ** 0.8, "widest": width - 2 * margin - suit - 3}
    sheet.text(
        margin, baseline, card.rank_label, tall / 0.7, colour, align="l", face=Face.PLAIN, **fit
    )
    draw_suit(sheet, card.suit, width - margin - suit / 2, baseline - tall / 2, suit, colour)


def paper(card: Card) -> Colour:
    return PARCHMENT if card.rank > 10 else IVORY


def blank_paper(colour: Colour, width: int, height: int) -> Sheet:
    """Dark paper has a light rim, or it would pass for a gap in its pile."""
    sheet = Sheet(width, height, SHADOW)
    sheet.box((0, 0, width, height), CORNER, SHADOW)
    rim = None if colour in (IVORY, PARCHMENT) else IVORY
    sheet.box((2, 2, width - 2, height - 2), CORNER - 2, colour, rim, 2)
    return sheet


def blank_card(card: Card, width: int, height: int) -> Sheet:
    return blank_paper(paper(card), width, height)


def indexed_card(card: Card, pack: Pack, height: int, strip: int = STRIPS[0]) -> Sheet:
    sheet = blank_card(card, pack.width, height)
    draw_index(sheet, card, strip, pack.width, ink(card.suit, pack.four_colour))
    return sheet


def card_sheet(card: Card, pack: Pack) -> Sheet:
    sheet, colour = indexed_card(card, pack, HEIGHT), ink(card.suit, pack.four_colour)
    middle = pack.width / 2
    if card.rank > 10:
        draw_court(sheet, card.rank, middle, HEIGHT - 4, colour)
    elif card.rank == ACE:
        sheet.box((middle - 40, 63, middle + 40, 143), 40, PARCHMENT, BRASS, 3)
        draw_suit(sheet, card.suit, middle, 103, 50, colour)
    else:
        draw_suit(sheet, card.suit, middle, 103, 64 * (pack.width / WIDTH) ** 0.6, colour)
    return sheet


@cache
def face(card: Card, pack: Pack) -> Sprite:
    return card_sheet(card, pack).sprite()


def stub(card: Card, pack: Pack, strip: int) -> Sprite:
    """A card cut down to its rank and suit, for one that is covered or has no more room."""
    return indexed_card(card, pack, strip + CORNER, strip).sprite()


def needed_stub(card: Card, pack: Pack, strip: int) -> Sprite:
    """A covered card that a foundation takes next: its ink and paper change places."""
    colour = ink(card.suit, pack.four_colour)
    sheet = blank_paper(colour, pack.width, strip + CORNER)
    if strip < STRIPS[1]:  # The top of the rim would run into the rank and suit.
        sheet.box((CORNER - 2, 2, pack.width - CORNER + 2, 6), 0, colour)
    draw_index(sheet, card, strip, pack.width, IVORY)
    return sheet.sprite()

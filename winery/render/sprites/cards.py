"""Card faces."""

from functools import cache
from typing import NamedTuple

from winery.engine.cards import ACE, UNSEEN, Card
from winery.render.encoding.palette import BRASS, GOLD, IVORY, PARCHMENT, SHADOW, WINE, Colour
from winery.render.sprites.courts import draw_court
from winery.render.sprites.drawing import Sheet, Sprite
from winery.render.sprites.suits import draw_suit, suit_colour

WIDTH = 106
"""The width of a card in a game with ten piles. Games with fewer piles have wider cards."""
HEIGHT = 152
CORNER = 11
STRIPS = (60, 52, 45, 40, 36)
"""The heights that the visible strip of a covered card may have. Its rank and suit fill it."""
BACK_STRIP = 18
"""The height that shows of a face-down card in a pile."""


class Pack(NamedTuple):
    """The options that decide how every card in a picture looks."""

    four_colour: bool = False
    width: int = WIDTH


def draw_index(sheet: Sheet, card: Card, strip: int, width: int, colour: Colour) -> None:
    """Draw the card's index, which is its rank and suit, within the top `strip` pixels."""
    text_height, width_ratio = strip * 0.67 + 2.6, width / WIDTH
    baseline = (strip + text_height) / 2 + 0.5
    suit, margin = min(text_height + 2, 40 * width_ratio), 7.5 * width_ratio**2
    # In a low strip the rank keeps most of its width, since a small 6 would look like an 8.
    stretch, widest = width_ratio * (STRIPS[0] / strip) ** 0.8, width - 2 * margin - suit - 3
    rank, size = card.rank_label, text_height / 0.7
    sheet.text(margin, baseline, rank, size, colour, align="l", stretch=stretch, widest=widest)
    draw_suit(sheet, card.suit, width - margin - suit / 2, baseline - text_height / 2, suit, colour)


def paper_colour(card: Card) -> Colour:
    if card == UNSEEN:
        return WINE
    return PARCHMENT if card.rank > 10 else IVORY


def blank_card_sheet(colour: Colour, width: int, height: int) -> Sheet:
    """Draw a blank card. A dark one gets a light rim, or it would look like a gap in its pile."""
    sheet = Sheet(width, height, SHADOW)
    sheet.box((0, 0, width, height), CORNER, SHADOW)
    rim = None if colour in (IVORY, PARCHMENT) else IVORY
    sheet.box((2, 2, width - 2, height - 2), CORNER - 2, colour, rim, 2)
    return sheet


def indexed_card(card: Card, pack: Pack, height: int, strip: int = STRIPS[0]) -> Sheet:
    sheet = blank_card_sheet(paper_colour(card), pack.width, height)
    draw_index(sheet, card, strip, pack.width, suit_colour(card.suit, pack.four_colour))
    return sheet


def card_sheet(card: Card, pack: Pack) -> Sheet:
    """Draw a whole card. `face` returns the same card as a cached sprite."""
    sheet, colour = indexed_card(card, pack, HEIGHT), suit_colour(card.suit, pack.four_colour)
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


def back_sheet(width: int, height: int) -> Sheet:
    sheet = blank_card_sheet(WINE, width, height)
    if height > HEIGHT / 2:
        sheet.box((9, 9, width - 9, height - 9), CORNER - 6, None, GOLD, 2)
    return sheet


def card_top(card: Card, pack: Pack, strip: int) -> Sprite:
    """Draw only the top of a card, for one that is covered or has no room to be shown whole."""
    if card == UNSEEN:
        return back_sheet(pack.width, BACK_STRIP + 2 * CORNER).sprite()
    return indexed_card(card, pack, strip + CORNER, strip).sprite()


def marked_card_top(card: Card, pack: Pack, strip: int) -> Sprite:
    """Draw the top of a covered card highlighted, in white on the colour of its suit."""
    colour = suit_colour(card.suit, pack.four_colour)
    sheet = blank_card_sheet(colour, pack.width, strip + CORNER)
    if strip < STRIPS[1]:  # The top of the rim would run into the rank and suit.
        sheet.box((CORNER - 2, 2, pack.width - CORNER + 2, 6), 0, colour)
    draw_index(sheet, card, strip, pack.width, IVORY)
    return sheet.sprite()

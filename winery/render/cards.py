"""Draws cards: their suit symbols, portraits, faces and backs, and whole piles of them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image

from winery.engine.cards import ACE, UNSEEN, Card, Suit
from winery.render import palette
from winery.render.drawing import Point, Sheet, curve, mirrored, transformed
from winery.render.mosaic import Sprite, Tile, rows_of
from winery.render.palette import BLACK, BRASS, GOLD, IVORY, PARCHMENT, SHADOW, SKIN, WINE, Colour

WIDTH = 106
"""The width of a card in a game with ten piles. Games with fewer piles have wider cards."""
HEIGHT = 152
CORNER = 11
STRIPS = (60, 52, 45, 40, 36)
"""The heights that the visible strip of a covered card may have. Its rank and suit fill it."""
BACK_STRIP = 18
"""The height that shows of a face-down card in a pile."""
_KEY_SIZE = 128
"""The size that Discord asks of an emoji."""
_SLATE, _SILVER, _PINK = (46, 47, 52), (216, 218, 224), (255, 140, 146)
"""A stuck card's face has its own dark paper, since a grey button is pale in the light theme."""

# These are the right halves of the shapes, in a square that runs from -50 to 50.
_STEM = curve((3, 8), (4, 30), (9, 42), (20, 50))
_HEART = curve((0, -24), (5, -52), (48, -58), (48, -19), (48, 8), (16, 26), (0, 50))
_DIAMOND = curve((0, -52), (12, -32), (26, -15), (42, 0), (26, 15), (12, 32), (0, 52))
_SPADE = curve((0, -52), (13, -28), (45, -12), (45, 12), (45, 38), (10, 40), (0, 16))
_CLUB_HUB = [(0, -20), (7, -10), (20, 6), (0, 18)]
_HALVES = {
    Suit.CLUBS: (_CLUB_HUB, _STEM),
    Suit.DIAMONDS: (_DIAMOND,),
    Suit.HEARTS: (_HEART,),
    Suit.SPADES: (_SPADE, _STEM),
}
_CLUB_LEAVES = ((0, -28), (-28, 12), (28, 12))


_ROBE = [*curve((0, -26), (20, -26), (38, -20), (41, 0)), (0, 0)]
_FEATHER = curve((4, -62), (10, -82), (28, -84), (40, -80), (34, -68), (20, -62), (4, -62))
_CAP = curve((-21, -49), (-40, -62), (-14, -76), (6, -71), (24, -68), (28, -58), (20, -51))
_LONG_HAIR = curve((0, -64), (30, -64), (18, -40), (29, -24), (28, -12), (10, -16), (0, -20))
_BEARD = curve((0, -36), (8, -40), (12, -33), (19, -40), (21, -22), (8, -14), (0, -6))


class Pack(NamedTuple):
    """The options that decide how every card in a picture looks."""

    four_colour: bool = False
    width: int = WIDTH


def suit_colour(suit: Suit, four_colour: bool) -> Colour:
    if four_colour:
        return (palette.GREEN, palette.BLUE, palette.RED, BLACK)[suit]
    return palette.RED if suit.is_red else BLACK


def draw_suit(sheet: Sheet, suit: Suit, x: float, y: float, size: float, colour: Colour) -> None:
    """Draw a suit symbol `size` pixels high, centred on a point."""
    scale = size / 100
    for half in _HALVES[suit]:
        sheet.shape(transformed(mirrored(half), x, y, scale), colour)
    if suit is Suit.CLUBS:
        for leaf in transformed(_CLUB_LEAVES, x, y, scale):
            sheet.disc(*leaf, 22.5 * scale, colour)


def _draw_court(sheet: Sheet, rank: int, x: float, y: float, colour: Colour) -> None:
    """Draw a jack's, queen's or king's portrait, 84 pixels high, standing on the point."""

    def shape(points: list[Point], fill: Colour) -> None:
        sheet.shape(transformed(points, x, y), fill)

    def symmetric(half: list[Point], fill: Colour) -> None:
        shape(mirrored(half), fill)

    def dot_pairs(points: list[Point], radius: float, fill: Colour) -> None:
        for point in transformed(mirrored(points), x, y):
            sheet.disc(*point, radius, fill)

    def stroke(points: list[Point], fill: Colour, width: float) -> None:
        sheet.line(transformed(points, x, y), fill, width)

    symmetric(_ROBE, colour)
    if rank == 11:
        symmetric([(0, -56), (19, -56), (23, -30), (0, -30)], BRASS)
        symmetric([(0, -26), (17, -26), (13, -10), (0, -19)], IVORY)
        dot_pairs([(0, -41)], 17, SKIN)
        shape(_FEATHER, BRASS)
        shape(_CAP, colour)
        stroke([(-19, -50), (19, -52)], GOLD, 5)
        dot_pairs([(0, -7)], 3.5, GOLD)
        stroke(curve((-4, -33), (0, -31), (4, -32), (7, -35)), BLACK, 1.6)
    elif rank == 12:
        symmetric(_LONG_HAIR, BRASS)
        symmetric(curve((0, -28), (16, -28), (16, -12), (0, -8)), SKIN)
        dot_pairs([(0, -41)], 16, SKIN)
        symmetric([(0, -78), (6, -66), (18, -73), (15, -56), (0, -58)], colour)
        dot_pairs([(0, -78), (18, -73)], 3.5, BRASS)
        dot_pairs([(0, -12), (7, -14), (12, -19)], 2.6, IVORY)
        stroke(curve((-5, -34), (-2, -31), (2, -31), (5, -34)), colour, 2.2)
    else:
        symmetric([(0, -56), (20, -56), (24, -28), (0, -28)], BLACK)
        symmetric([(0, -25), (24, -24), (17, 0), (0, 0)], GOLD)
        dot_pairs([(0, -43)], 17, SKIN)
        symmetric(_BEARD, IVORY)
        symmetric([(0, -83), (10, -67), (26, -79), (21, -53), (0, -53)], BRASS)
        dot_pairs([(0, -62), (13, -60)], 3.2, colour)
        dot_pairs([(1.5, -30)], 1.8, BLACK)
    dot_pairs([(6.5, -43)], 2.1, BLACK)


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


def _paper_colour(card: Card) -> Colour:
    if card == UNSEEN:
        return WINE
    return PARCHMENT if card.rank > 10 else IVORY


def _blank_card_sheet(colour: Colour, width: int, height: int) -> Sheet:
    """Draw a blank card. A dark one gets a light rim, or it would look like a gap in its pile."""
    sheet = Sheet(width, height, SHADOW)
    sheet.box((0, 0, width, height), CORNER, SHADOW)
    rim = None if colour in (IVORY, PARCHMENT) else IVORY
    sheet.box((2, 2, width - 2, height - 2), CORNER - 2, colour, rim, 2)
    return sheet


def indexed_card(card: Card, pack: Pack, height: int, strip: int = STRIPS[0]) -> Sheet:
    """Draw a card that has only its rank and suit."""
    sheet = _blank_card_sheet(_paper_colour(card), pack.width, height)
    draw_index(sheet, card, strip, pack.width, suit_colour(card.suit, pack.four_colour))
    return sheet


def card_sheet(card: Card, pack: Pack) -> Sheet:
    """Draw a whole card. `face` returns the same card as a cached sprite."""
    sheet, colour = indexed_card(card, pack, HEIGHT), suit_colour(card.suit, pack.four_colour)
    middle = pack.width / 2
    if card.rank > 10:
        _draw_court(sheet, card.rank, middle, HEIGHT - 4, colour)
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
    sheet = _blank_card_sheet(WINE, width, height)
    if height > HEIGHT / 2:
        sheet.box((9, 9, width - 9, height - 9), CORNER - 6, None, GOLD, 2)
    return sheet


@lru_cache(maxsize=1024)  # A move changes at most two piles, so the others are cached.
def pile_tile(
    pile: tuple[Card, ...], pack: Pack, width: int, strip: int, whole: bool, needed: Sequence[Card]
) -> Tile:
    """Draw a pile, with all of its top card if `whole`. Highlight covered cards in `needed`."""
    beneath, rows = None, list[bytes]()
    for card in pile[:-1]:
        highlighted, height = card in needed, BACK_STRIP if card == UNSEEN else strip
        rows += _card_rows(card, pack, width, strip, beneath, highlighted)[:height]
        beneath = suit_colour(card.suit, pack.four_colour) if highlighted else _paper_colour(card)
    rows += _card_rows(pile[-1], pack, width, None if whole else strip, beneath, False)
    return rows


@lru_cache(maxsize=2000)
def _card_rows(
    card: Card, pack: Pack, width: int, strip: int | None, beneath: Colour | None, highlighted: bool
) -> Tile:
    """Draw a card on the cloth, with the colour of the card beneath behind its top corners."""
    sprite = card_top(card, pack, strip, highlighted) if strip else face(card, pack)
    image = palette.blank((width, sprite.image.height), palette.CLOTH)
    if beneath:
        image.paste(_corner_background(beneath, pack.width))
    sprite.paste(image, 0, 0)
    return rows_of(image)


@lru_cache(maxsize=128)
def card_top(card: Card, pack: Pack, strip: int, highlighted: bool = False) -> Sprite:
    """Draw only the top of a card. A highlighted one is white on the colour of its suit."""
    if card == UNSEEN:
        return back_sheet(pack.width, BACK_STRIP + 2 * CORNER).sprite()
    if not highlighted:
        return indexed_card(card, pack, strip + CORNER, strip).sprite()
    colour = suit_colour(card.suit, pack.four_colour)
    sheet = _blank_card_sheet(colour, pack.width, strip + CORNER)
    if strip < STRIPS[1]:  # The top of the rim would run into the rank and suit.
        sheet.box((CORNER - 2, 2, pack.width - CORNER + 2, 6), 0, colour)
    draw_index(sheet, card, strip, pack.width, IVORY)
    return sheet.sprite()


@cache
def _corner_background(colour: Colour, width: int) -> Image.Image:
    paper = _blank_card_sheet(colour, width, 3 * CORNER).sprite().image
    return paper.crop((0, CORNER, width, 2 * CORNER))


def draw_key_face(card: Card | None, four_colour: bool, stuck: bool) -> bytes:
    """Return a PNG of a card's rank and suit for its key, which a phone shows 20 pixels wide.

    A `stuck` card is light on dark. With no card it is an outline, or if `stuck`, a cross.
    """
    sheet, whole = Sheet(_KEY_SIZE, _KEY_SIZE, IVORY), (0, 0, _KEY_SIZE, _KEY_SIZE)
    if card:
        paper, ink = IVORY, suit_colour(card.suit, four_colour)
        if stuck:
            paper, ink = _SLATE, _PINK if card.suit.is_red else _SILVER
        sheet.box(whole, 16, paper)
        sheet.text(36, 101, card.rank_label, 112, ink, widest=62)
        draw_suit(sheet, card.suit, 96, 64, 54, ink)
    elif stuck:
        sheet.line([(32, 32), (96, 96)], _SILVER, 12)
        sheet.line([(32, 96), (96, 32)], _SILVER, 12)
    else:
        sheet.box(whole, 16, None, _SILVER, 12)
    return sheet.png()

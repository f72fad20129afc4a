"""Draws all of a board but its piles: the table, its slots, frames, arrows and a win's toast."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random

from PIL import Image

from winery.engine.cards import KING, SHOWN_SUITS, Card, Suit, rank_label
from winery.render import cards, layout, palette
from winery.render.cards import Pack, card_sheet, draw_suit, suit_colour
from winery.render.drawing import Point, Sheet, Typeface, curve, mirrored, transformed
from winery.render.mosaic import PlacedSprite, Sprite
from winery.render.palette import CLOTH, GOLD, IVORY, ROSE, SHADOW, SHELF, WEAVE, WINE, Colour
from winery.words import tr

_VINE_HEIGHT = 110
_ARROW_MARGIN, _ARROWHEAD = 40, 46
_MIDDLE = layout.WIDTH / 2
FRAME = 5
"""The number of pixels by which a frame extends beyond its card."""
_LEAF = [
    (0, -30), (7, -19), (11, -12), (25, -19), (23, -6), (17, 2), (27, 9), (16, 17), (5, 15), (0, 9),
]  # fmt: skip
_BOWL = curve((21, -50), (26, -36), (31, -22), (28, -10), (25, 4), (12, 11), (0, 12))


def draw_grapes(sheet: Sheet, x: float, y: float, grape: float, colour: Colour) -> None:
    """Draw a bunch of grapes that hangs from a point. `grape` is the radius of one grape."""
    for row, count in enumerate((3, 4, 3, 2, 1)):
        for column in range(count):
            across = (column - (count - 1) / 2) * 2.2 * grape
            sheet.disc(x + across, y + (1 + row * 1.9) * grape, grape, colour)


@cache
def _vine() -> Sprite:
    """Draw a wavy border of vine leaves and grapes."""
    sheet, wave, y = Sheet(layout.WIDTH, _VINE_HEIGHT, CLOTH), layout.WIDTH / 5, 45
    stem = [(x, y + 12 * math.cos(x / wave * math.tau)) for x in range(0, layout.WIDTH + 1, 5)]
    sheet.line(list(stem), WEAVE, 4)
    for index in range(6):
        sheet.shape(transformed(mirrored(_LEAF), index * wave, y - 6, 1.15), WEAVE)
        draw_grapes(sheet, (index + 0.5) * wave, y - 8, 6.5, WEAVE)
    return sheet.sprite()


def empty_table(height: int) -> Image.Image:
    canvas = palette.blank((layout.WIDTH, height), CLOTH)
    canvas.paste(palette.blank((layout.WIDTH, layout.SHELF_HEIGHT), SHELF))
    canvas.paste(palette.blank((layout.WIDTH, 3), palette.BRASS), (0, layout.SHELF_HEIGHT))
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
def foundation(suit: Suit, rank: int, pack: Pack, base: int | None) -> Sprite:
    """Draw a foundation's top card. If `rank` is 0, draw the outline of its `base`, if any."""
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
    return (
        foundation(card.suit, card.rank, pack, None) if card else _empty_slot(pack.width).sprite()
    )


def number_plate(numbers: Sequence[int], card_width: int, column_width: int) -> Sprite:
    """Draw the numbers of the piles that share a row of keys, on one plate."""
    width = card_width + (len(numbers) - 1) * column_width
    sheet = Sheet(width, layout.LABEL_HEIGHT, SHELF)
    sheet.box((card_width / 6, 1, width - card_width / 6, layout.LABEL_HEIGHT - 1), 21, ROSE)
    for column, number in enumerate(numbers):
        sheet.text(card_width / 2 + column * column_width, 36, str(number), 40, SHELF)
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


def draw_arrow(canvas: Image.Image, start: Point, end: Point, ink: Colour) -> None:
    """Draw an arrow that curves downwards, where the table is empty, so that it hides few cards."""
    sag = min(
        40 + abs(end[0] - start[0]) / 5, canvas.height - _ARROW_MARGIN - max(start[1], end[1])
    )
    control_points = [
        (a[0] + (b[0] - a[0]) / 4, a[1] + (b[1] - a[1]) / 4 + sag)
        for a, b in ((start, end), (end, start))
    ]
    path = curve(start, *control_points, end)
    left, top = (int(min(values)) - _ARROW_MARGIN for values in zip(*path, strict=True))
    right, bottom = (int(max(values)) + _ARROW_MARGIN for values in zip(*path, strict=True))
    *path, (x, y) = [(x - left, y - top) for x, y in path]
    shaft = [point for point in path if math.dist(point, (x, y)) > _ARROWHEAD * 0.7] or path[:1]
    heading = math.atan2(y - shaft[-1][1], x - shaft[-1][0])
    head_corners = [
        (x - _ARROWHEAD * math.cos(heading + turn), y - _ARROWHEAD * math.sin(heading + turn))
        for turn in (-0.55, 0.55)
    ]
    shaft_end = x - 20 * math.cos(heading), y - 20 * math.sin(heading)
    sheet = Sheet(right - left, bottom - top, SHADOW)
    for colour, edge in ((SHADOW, 10), (ink, 2)):
        sheet.line([*shaft, shaft_end], colour, 11 + edge)
        sheet.shape([(x, y), *head_corners], colour)
        sheet.line([(x, y), *head_corners, (x, y)], colour, edge)
    sheet.sprite().paste(canvas, left, top)


def celebration(four_colour: bool) -> list[PlacedSprite]:
    """Return the sprites that fill the table when a game is won."""
    # Translators: A toast, drawn in large letters when a game is won.
    toast = _toast(tr("Cheers!"))
    return [
        PlacedSprite(arch(four_colour), 0, layout.SHELF_HEIGHT),
        PlacedSprite(toast, layout.WIDTH // 2 - 310, layout.SHELF_HEIGHT + 312),
    ]


@cache
def _toast(text: str) -> Sprite:
    sheet = Sheet(620, 160, CLOTH)
    sheet.text(310, 120, text, 120, GOLD, face=Typeface.FANCY, widest=600)
    return sheet.sprite()


@cache
def arch(four_colour: bool) -> Sprite:
    """Draw an arch of jacks, queens and kings over two wine glasses, with suits around them."""
    sheet = Sheet(layout.WIDTH, layout.HEIGHT - layout.SHELF_HEIGHT, CLOTH)
    scatter = Random(52)
    spots = (50, 50), (150, 40), (260, 42), (70, 150), (165, 125), (30, 250)
    for index, (x, y) in enumerate(spots):
        for side in (x, layout.WIDTH - x):
            suit, colour = scatter.choice(SHOWN_SUITS), (GOLD, ROSE, WINE)[index % 3]
            shift, size = scatter.uniform(-9, 9), scatter.uniform(24, 40)
            draw_suit(sheet, suit, side, y + shift, size, colour)
    court = [Card(rank, suit) for suit in SHOWN_SUITS for rank in (11, 12, 13)]
    for index, card in enumerate(court):
        degrees = (index - 5.5) * 10.4
        angle = math.radians(degrees)
        centre = _MIDDLE + 505 * math.sin(angle), 605 - 505 * math.cos(angle)
        sheet.lay(card_sheet(card, Pack(four_colour)), *centre, degrees)
    for side in (-1, 1):
        sheet.lay(_wine_glass(), _MIDDLE + side * 46, 268, side * -14)
    return sheet.sprite()


def _wine_glass() -> Sheet:
    sheet, x, y, scale = Sheet(120, 160, CLOTH), 60, 80, 1.3
    bowl = transformed(mirrored(_BOWL), x, y, scale)
    sheet.shape(bowl, SHELF)
    sheet.shape([point for point in bowl if point[1] >= y - 32.2 * scale], WINE)
    sheet.line([*bowl, bowl[0]], GOLD, 3.5 * scale)
    sheet.line(transformed([(0, 12), (0, 46)], x, y, scale), GOLD, 4 * scale)
    foot = [*curve((0, 38), (3, 45), (12, 46), (21, 48)), (21, 51), (0, 51)]
    sheet.shape(transformed(mirrored(foot), x, y, scale), GOLD)
    return sheet

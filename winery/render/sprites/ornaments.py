"""Grapes, vines and the wine glass."""

import math

from winery.render.encoding.palette import GOLD, SHELF, WINE, Colour
from winery.render.sprites.drawing import Sheet, curve, mirrored, transformed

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


def draw_vine(sheet: Sheet, width: int, y: float, colour: Colour) -> None:
    """Draw a wavy border of vine leaves and grapes."""
    wave = width / 5
    stem = [(x, y + 12 * math.cos(x / wave * math.tau)) for x in range(0, width + 1, 5)]
    sheet.line(list(stem), colour, 4)
    for index in range(6):
        sheet.shape(transformed(mirrored(_LEAF), index * wave, y - 6, 1.15), colour)
        draw_grapes(sheet, (index + 0.5) * wave, y - 8, 6.5, colour)


def draw_glass(sheet: Sheet, x: float, y: float, scale: float, full: float) -> None:
    """Draw a wine glass 100 × `scale` high around a point, filled to the fraction `full`."""
    bowl = transformed(mirrored(_BOWL), x, y, scale)
    sheet.shape(bowl, SHELF)
    wine = [point for point in bowl if point[1] >= y + (11 - 54 * full) * scale]
    if full and len(wine) > 2:
        sheet.shape(wine, WINE)
    sheet.line([*bowl, bowl[0]], GOLD, 3.5 * scale)
    sheet.line(transformed([(0, 12), (0, 46)], x, y, scale), GOLD, 4 * scale)
    foot = [*curve((0, 38), (3, 45), (12, 46), (21, 48)), (21, 51), (0, 51)]
    sheet.shape(transformed(mirrored(foot), x, y, scale), GOLD)

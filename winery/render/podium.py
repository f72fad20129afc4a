"""Draws a podium for the best three players of a week, a month or a series of races."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image

from winery.engine.cards import SHOWN_SUITS
from winery.render import layout, lettering, table
from winery.render.cards import draw_suit
from winery.render.drawing import Sheet, curve, mirrored, transformed
from winery.render.lettering import MIN_TEXT_SCALE, drawable, fits, name_or_place, text_width, write
from winery.render.mosaic import Sprite, encode
from winery.render.palette import BRASS, CLOTH, GOLD, IVORY, ROSE, SHELF, WINE, Colour, blank, blend
from winery.words import tr

_PLACES_SHOWN = 3
_FLOOR = 648
_SPACE_FOR_CUP = 200
_NAME_SIZES = (64, 46)
"""The font sizes for a name that takes one line and for a name that takes two."""

_BOWL = curve((56, -168), (58, -116), (46, -72), (9, -58), (4, -30), (10, -20), (36, -12))
_HANDLE = curve((54, -150), (98, -166), (90, -100), (40, -90))
_LEAF = mirrored(curve((0, 0), (11, -8), (9, -22), (0, -34)))


class PodiumEntry(NamedTuple):
    rank: int
    name: str
    score: str


class _StepStyle(NamedTuple):
    height: int
    cup_scale: float
    metal: Colour
    shine: Colour


_STEP_STYLES = (
    _StepStyle(248, 1.1, GOLD, IVORY),
    _StepStyle(210, 0.95, blend(SHELF, IVORY, 0.75), IVORY),
    _StepStyle(180, 0.85, BRASS, GOLD),
)


def draw_podium(title: str, subtitle: str, places: Sequence[PodiumEntry]) -> bytes:
    """Return a PNG of the first three places and a count of the rest. Ties are equally high."""
    canvas = table.empty_table(layout.HEIGHT)
    lettering.heading(title, subtitle).paste(canvas, 0, 0)
    shown = sorted(places, key=lambda place: place.rank)[:_PLACES_SHOWN]
    if len(shown) == _PLACES_SHOWN and shown[0].rank != shown[1].rank:
        shown[:2] = shown[1], shown[0]
    width = {1: 560, 2: 440}.get(len(shown), 352)
    left = (layout.WIDTH - width * len(shown)) // 2
    if len(shown) < _PLACES_SHOWN:
        _confetti().paste(canvas, 0, layout.PILE_TOP)
    for index, place in enumerate(shown):
        _draw_place(canvas, place, left + index * width, width)
    canvas.paste(blank((layout.WIDTH, layout.HEIGHT - _FLOOR), SHELF), (0, _FLOOR))
    canvas.paste(blank((layout.WIDTH, 3), BRASS), (0, _FLOOR))
    if len(places) > _PLACES_SHOWN:
        more = Sheet(400, layout.HEIGHT - _FLOOR, SHELF)
        # Translators: Drawn under a podium. The count is of players who are not shown.
        rest = tr("+{count} more", count=len(places) - _PLACES_SHOWN)
        more.text(200, 42, rest, 46, IVORY, widest=392)
        more.sprite().paste(canvas, layout.WIDTH // 2 - 200, _FLOOR)
    return encode(canvas)


def _draw_place(canvas: Image.Image, place: PodiumEntry, left: int, width: int) -> None:
    height = _step_style(place.rank).height
    _step_with_cup(place.rank, width).paste(canvas, left, _FLOOR - height - _SPACE_FOR_CUP)
    sheet, room = Sheet(width, height, SHELF), width - 44
    lines, score = _name_lines(name_or_place(place.name, place.rank), room), drawable(place.score)
    size = _NAME_SIZES[len(lines) > 1]
    rows = [(line, size, IVORY) for line in lines] + ([(score, 48, GOLD)] if score else [])
    leading = 14 if len(lines) < 2 else 2
    y = 10 + (height - sum(size + leading for _, size, _ in rows) + leading) / 2
    for text, size, colour in rows:
        write(sheet, width / 2, y + 0.78 * size, text, size, colour, room)
        y += size + leading
    sheet.sprite().paste(canvas, left, _FLOOR - height)


def _step_style(rank: int) -> _StepStyle:
    return _STEP_STYLES[min(max(rank, 1), len(_STEP_STYLES)) - 1]


@lru_cache(maxsize=16)
def _step_with_cup(rank: int, width: int) -> Sprite:
    step, x, top = _step_style(rank), width / 2, _SPACE_FOR_CUP
    sheet, scale = Sheet(width, top + step.height, CLOTH), step.cup_scale
    if rank == 1:
        _draw_laurel(sheet, x, top)
    for side in (-1, 1):
        handle = [(side * across, down) for across, down in _HANDLE]
        sheet.line(transformed(handle, x, top, scale), step.metal, 8 * scale)
    sheet.shape(transformed(mirrored([*_BOWL, (36, 0)]), x, top, scale), step.metal)
    sheet.line(transformed([(-58, -170), (58, -170)], x, top, scale), step.shine, 9 * scale)
    sheet.line(transformed([(-12, -52), (12, -52)], x, top, scale), step.shine, 8 * scale)
    gleam = curve((-45, -154), (-45, -134), (-43, -118), (-37, -102))
    sheet.line(transformed(gleam, x, top, scale), step.shine, 5 * scale)
    sheet.text(x, top - 92 * scale, str(rank), 84 * scale, SHELF, widest=62 * scale)
    sheet.box((8, top, width - 8, top + step.height + 9), 0, SHELF, BRASS, 3)
    sheet.box((3, top, width - 3, top + 14), 5, step.metal)
    return sheet.sprite()


def _draw_laurel(sheet: Sheet, x: float, foot: float) -> None:
    """Draw two laurel branches that rise from the foot of a cup."""
    stem = curve((48, -6), (118, -18), (150, -80), (130, -148))
    for side in (-1, 1):
        branch = [(x + side * across, foot + down) for across, down in stem]
        sheet.line(branch, BRASS, 4)
        for index in range(4, len(branch), 3):
            (from_x, from_y), (at_x, at_y) = branch[index - 1 : index + 1]
            along = math.atan2(at_x - from_x, from_y - at_y)
            for turn in (-0.7, 0.7, 0) if index == len(branch) - 1 else (-0.7, 0.7):
                cos, sin = math.cos(along + turn), math.sin(along + turn)
                leaf = [(a * cos - b * sin, a * sin + b * cos) for a, b in _LEAF]
                sheet.shape(transformed(leaf, at_x, at_y), GOLD)


@cache
def _confetti() -> Sprite:
    """Draw suit symbols to fill the space at the sides when there are fewer than three steps."""
    sheet = Sheet(layout.WIDTH, 380, CLOTH)
    spots = ((52, 50, 40), (130, 86, 28), (44, 150, 30), (78, 236, 38), (38, 326, 28))
    for index, (x, y, size) in enumerate(spots):
        for side, across in enumerate((x, layout.WIDTH - x)):
            suit = SHOWN_SUITS[(index + side) % len(SHOWN_SUITS)]
            draw_suit(sheet, suit, across, y, size, (GOLD, ROSE, WINE)[index % 3])
    return sheet.sprite()


def _name_lines(name: str, room: float) -> list[str]:
    """Split a name that is too long for one line into two, between words if possible."""
    large, small = _NAME_SIZES
    if fits(name, large, room):
        return [name]

    def break_cost(cut: int) -> tuple[bool, float]:
        widest = max(text_width(name[:cut], small), text_width(name[cut:], small))
        return name[cut - 1] not in " _-." or widest * MIN_TEXT_SCALE > room, widest

    cut = min(range(1, len(name)), key=break_cost)
    while not fits(name[:cut], small, room):
        cut -= 1
    return [name[:cut].strip(), name[cut:].strip()]

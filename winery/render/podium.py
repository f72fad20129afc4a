"""Draws a podium for the best three players of a week, a month or a series of races."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image

from winery.engine.cards import SHOWN_SUITS
from winery.render import layout, table
from winery.render.cards import draw_suit
from winery.render.drawing import Sheet, Typeface, character_width, curve, mirrored, transformed
from winery.render.mosaic import Sprite, encode
from winery.render.palette import BRASS, CLOTH, GOLD, IVORY, ROSE, SHELF, WINE, Colour, blank, blend
from winery.render.table import draw_grapes
from winery.words import say, tr, tr_count

_PLACES_SHOWN = 3
_PLACE_NAMES = {1: tr("1st place"), 2: tr("2nd place"), 3: tr("3rd place")}
_FLOOR = 648
_SPACE_FOR_CUP = 200
_NAME_SIZES = (64, 46)
"""The font sizes for a name that takes one line and for a name that takes two."""
_MIN_TEXT_SCALE = 0.75
"""Text can be narrowed to this fraction of its width and still be read on a phone."""
_MAX_CHARACTERS = 100
"""Longer text could never fit, so it is cut to this length before it is measured."""
_SUBSTITUTES = str.maketrans("ŁłĐđĦħŦŧŊŋƏə", "LlDdHhTtNnEe")
"""These replace Latin letters that the fonts lack and that Unicode cannot decompose."""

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
    _heading(title, subtitle).paste(canvas, 0, 0)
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
        rest = tr_count("+{count} more", "+{count} more", len(places) - _PLACES_SHOWN)
        more.text(200, 42, rest, 46, IVORY, widest=392)
        more.sprite().paste(canvas, layout.WIDTH // 2 - 200, _FLOOR)
    return encode(canvas)


def _heading(title: str, subtitle: str) -> Sprite:
    sheet = Sheet(layout.WIDTH, layout.SHELF_HEIGHT, SHELF)
    middle, room, subtitle = layout.WIDTH / 2, layout.WIDTH - 240, _drawable(subtitle)
    title = _drawable(title, Typeface.FANCY)
    _write(sheet, middle, 92 if subtitle else 120, title, 96, GOLD, room, Typeface.FANCY)
    _write(sheet, middle, 160, subtitle, 50, IVORY, room)
    for x in (62, layout.WIDTH - 62):
        sheet.line(curve((x, 58), (x - 2, 46), (x + 2, 38), (x + 12, 34)), GOLD, 4)
        draw_grapes(sheet, x, 54, 9, WINE)
    return sheet.sprite()


def _draw_place(canvas: Image.Image, place: PodiumEntry, left: int, width: int) -> None:
    height = _step_style(place.rank).height
    _step_with_cup(place.rank, width).paste(canvas, left, _FLOOR - height - _SPACE_FOR_CUP)
    sheet, room = Sheet(width, height, SHELF), width - 44
    lines, score = _name_lines(_name_or_place(place), room), _drawable(place.score)
    size = _NAME_SIZES[len(lines) > 1]
    rows = [(line, size, IVORY) for line in lines] + ([(score, 48, GOLD)] if score else [])
    leading = 14 if len(lines) < 2 else 2
    y = 10 + (height - sum(size + leading for _, size, _ in rows) + leading) / 2
    for text, size, colour in rows:
        _write(sheet, width / 2, y + 0.78 * size, text, size, colour, room)
        y += size + leading
    sheet.sprite().paste(canvas, left, _FLOOR - height)


def _name_or_place(place: PodiumEntry) -> str:
    """Return the player's name, or their place if the font lacks too much of the name."""
    name = place.name or tr("Former player")
    drawn = _drawable(name)
    lost = [one for one in name if not (one.isspace() or _drawable(one))]
    if drawn and (not lost or sum(map(str.isalpha, drawn)) > sum(map(str.isalpha, lost))):
        return drawn
    return _drawable(say(_PLACE_NAMES.get(place.rank) or tr("Place {rank}", rank=place.rank)))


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
    if _fits(name, large, room):
        return [name]

    def break_cost(cut: int) -> tuple[bool, float]:
        widest = max(_text_width(name[:cut], small), _text_width(name[cut:], small))
        return name[cut - 1] not in " _-." or widest * _MIN_TEXT_SCALE > room, widest

    cut = min(range(1, len(name)), key=break_cost)
    while not _fits(name[:cut], small, room):
        cut -= 1
    return [name[:cut].strip(), name[cut:].strip()]


def _write(
    sheet: Sheet,
    x: float,
    baseline: float,
    text: str,
    size: int,
    colour: Colour,
    room: float,
    face: Typeface = Typeface.PLAIN,
) -> None:
    """Write centred text. If it is wider than `room`, narrow it, and if need be shorten it."""
    while not _fits(text, size, room, face):
        text = text[:-2].rstrip() + "…"
    if text:
        sheet.text(x, baseline, text, size, colour, face=face, widest=room)


def _fits(text: str, size: int, room: float, face: Typeface = Typeface.PLAIN) -> bool:
    return _text_width(text, size, face) * _MIN_TEXT_SCALE <= room


def _text_width(text: str, size: int, face: Typeface = Typeface.PLAIN) -> float:
    return size * sum(character_width(character, face) for character in text)


def _drawable(text: str, face: Typeface = Typeface.PLAIN) -> str:
    """Replace characters that the font lacks with plain letters, or drop them if there are none."""
    kept = ""
    for character in unicodedata.normalize("NFC", text).translate(_SUBSTITUTES):
        if character.isspace():
            kept += " "
        elif character_width(character, face):
            kept += character
        else:
            parts = unicodedata.normalize("NFKD", character)
            kept += "".join(part for part in parts if character_width(part, face))
    return " ".join(kept.split())[:_MAX_CHARACTERS]

"""The best three of a week, a month or a series of races, each with a cup on a step."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image

from winery.engine.cards import SHOWN_SUITS
from winery.render import layout
from winery.render.encoding.palette import (
    BRASS,
    CLOTH,
    GOLD,
    IVORY,
    ROSE,
    SHELF,
    WINE,
    Colour,
    blank,
    blend,
)
from winery.render.encoding.png import encode
from winery.render.sprites import table
from winery.render.sprites.drawing import Face, Sheet, Sprite, advance, curve, mirrored, placed
from winery.render.sprites.ornaments import draw_grapes
from winery.render.sprites.suits import draw_suit

_SHOWN = 3
_FLOOR = 648
_CUP_ROOM = 200
_NAME_SIZES = (64, 46)
"""For a name on one line, and on two."""
_NARROWEST = 0.75
"""How far letters may be squeezed and still read on a phone."""
_LONGEST = 100
"""Characters beyond these could never fit, so they are not measured."""
_STAND_INS = str.maketrans("ŁłĐđĦħŦŧŊŋƏə", "LlDdHhTtNnEe")
"""Latin letters that the fonts lack and that Unicode does not split into a base and an accent."""

_BOWL = curve((56, -168), (58, -116), (46, -72), (9, -58), (4, -30), (10, -20), (36, -12))
_HANDLE = curve((54, -150), (98, -166), (90, -100), (40, -90))
_LEAF = mirrored(curve((0, 0), (11, -8), (9, -22), (0, -34)))


class Place(NamedTuple):
    rank: int
    name: str
    score: str


class _Step(NamedTuple):
    height: int
    cup_scale: float
    metal: Colour
    shine: Colour


_STEPS = (
    _Step(248, 1.1, GOLD, IVORY),
    _Step(210, 0.95, blend(SHELF, IVORY, 0.75), IVORY),
    _Step(180, 0.85, BRASS, GOLD),
)


def draw_podium(title: str, subtitle: str, places: Sequence[Place]) -> bytes:
    """Equal ranks stand equally high, in the order given. Places after the third are counted."""
    canvas = table.bare_table(layout.HEIGHT)
    _heading(title, subtitle).paste(canvas, 0, 0)
    shown = sorted(places, key=lambda place: place.rank)[:_SHOWN]
    if len(shown) == _SHOWN and shown[0].rank != shown[1].rank:
        shown[:2] = shown[1], shown[0]
    width = {1: 560, 2: 440}.get(len(shown), 352)
    left = (layout.WIDTH - width * len(shown)) // 2
    if len(shown) < _SHOWN:
        _confetti().paste(canvas, 0, layout.PILE_TOP)
    for index, place in enumerate(shown):
        _draw_place(canvas, place, left + index * width, width)
    canvas.paste(blank((layout.WIDTH, layout.HEIGHT - _FLOOR), SHELF), (0, _FLOOR))
    canvas.paste(blank((layout.WIDTH, 3), BRASS), (0, _FLOOR))
    if len(places) > _SHOWN:
        more = Sheet(400, layout.HEIGHT - _FLOOR, SHELF)
        more.text(200, 42, f"+{len(places) - _SHOWN} more", 46, IVORY)
        more.sprite().paste(canvas, layout.WIDTH // 2 - 200, _FLOOR)
    return encode(canvas)


def _heading(title: str, subtitle: str) -> Sprite:
    sheet = Sheet(layout.WIDTH, layout.SHELF_HEIGHT, SHELF)
    middle, room, subtitle = layout.WIDTH / 2, layout.WIDTH - 240, _drawable(subtitle)
    title = _drawable(title, Face.FANCY)
    _write(sheet, middle, 92 if subtitle else 120, title, 96, GOLD, room, Face.FANCY)
    _write(sheet, middle, 160, subtitle, 50, IVORY, room)
    for x in (62, layout.WIDTH - 62):
        sheet.line(curve((x, 58), (x - 2, 46), (x + 2, 38), (x + 12, 34)), GOLD, 4)
        draw_grapes(sheet, x, 54, 9, WINE)
    return sheet.sprite()


def _draw_place(canvas: Image.Image, place: Place, left: int, width: int) -> None:
    height = _step(place.rank).height
    _stand(place.rank, width).paste(canvas, left, _FLOOR - height - _CUP_ROOM)
    sheet, room = Sheet(width, height, SHELF), width - 44
    lines, score = _name_lines(_drawable(place.name), room), _drawable(place.score)
    size = _NAME_SIZES[len(lines) > 1]
    rows = [(line, size, IVORY) for line in lines] + ([(score, 48, GOLD)] if score else [])
    leading = 14 if len(lines) < 2 else 2
    y = 10 + (height - sum(size + leading for _, size, _ in rows) + leading) / 2
    for text, size, colour in rows:
        _write(sheet, width / 2, y + 0.78 * size, text, size, colour, room)
        y += size + leading
    sheet.sprite().paste(canvas, left, _FLOOR - height)


def _step(rank: int) -> _Step:
    return _STEPS[min(max(rank, 1), len(_STEPS)) - 1]


@lru_cache(maxsize=16)
def _stand(rank: int, width: int) -> Sprite:
    """A step with its cup."""
    step, x, top = _step(rank), width / 2, _CUP_ROOM
    sheet, scale = Sheet(width, top + step.height, CLOTH), step.cup_scale
    if rank == 1:
        _draw_laurel(sheet, x, top)
    for side in (-1, 1):
        handle = [(side * across, down) for across, down in _HANDLE]
        sheet.line(placed(handle, x, top, scale), step.metal, 8 * scale)
    sheet.shape(placed(mirrored([*_BOWL, (36, 0)]), x, top, scale), step.metal)
    sheet.line(placed([(-58, -170), (58, -170)], x, top, scale), step.shine, 9 * scale)
    sheet.line(placed([(-12, -52), (12, -52)], x, top, scale), step.shine, 8 * scale)
    gleam = curve((-45, -154), (-45, -134), (-43, -118), (-37, -102))
    sheet.line(placed(gleam, x, top, scale), step.shine, 5 * scale)
    sheet.text(x, top - 92 * scale, str(rank), 84 * scale, SHELF, widest=62 * scale)
    sheet.box((8, top, width - 8, top + step.height + 9), 0, SHELF, BRASS, 3)
    sheet.box((3, top, width - 3, top + 14), 5, step.metal)
    return sheet.sprite()


def _draw_laurel(sheet: Sheet, x: float, foot: float) -> None:
    """Two branches that rise from the foot of a cup."""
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
                sheet.shape(placed(leaf, at_x, at_y), GOLD)


@cache
def _confetti() -> Sprite:
    """Falling suits, for the room that fewer than three steps leave at the sides."""
    sheet = Sheet(layout.WIDTH, 380, CLOTH)
    spots = ((52, 50, 40), (130, 86, 28), (44, 150, 30), (78, 236, 38), (38, 326, 28))
    for index, (x, y, size) in enumerate(spots):
        for side, across in enumerate((x, layout.WIDTH - x)):
            suit = SHOWN_SUITS[(index + side) % len(SHOWN_SUITS)]
            draw_suit(sheet, suit, across, y, size, (GOLD, ROSE, WINE)[index % 3])
    return sheet.sprite()


def _name_lines(name: str, room: float) -> list[str]:
    """One large line if it fits, or two smaller ones, broken between words where possible."""
    large, small = _NAME_SIZES
    if _fits(name, large, room):
        return [name] if name else []

    def badness(cut: int) -> tuple[bool, float]:
        widest = max(_length(name[:cut], small), _length(name[cut:], small))
        return name[cut - 1] not in " _-." or widest * _NARROWEST > room, widest

    cut = min(range(1, len(name)), key=badness)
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
    face: Face = Face.PLAIN,
) -> None:
    """A centred line, squeezed a little and then cut short to fit its room."""
    while not _fits(text, size, room, face):
        text = text[:-2].rstrip() + "…"
    if text:
        sheet.text(x, baseline, text, size, colour, face=face, widest=room)


def _fits(text: str, size: int, room: float, face: Face = Face.PLAIN) -> bool:
    return _length(text, size, face) * _NARROWEST <= room


def _length(text: str, size: int, face: Face = Face.PLAIN) -> float:
    return size * sum(advance(character, face) for character in text)


def _drawable(text: str, face: Face = Face.PLAIN) -> str:
    """What the font can draw of a text, with plain letters for styled or unknown accented ones."""
    kept, lost_letters = "", False
    for character in unicodedata.normalize("NFC", text).translate(_STAND_INS):
        if character.isspace():
            kept += " "
        elif advance(character, face):
            kept += character
        else:
            parts = unicodedata.normalize("NFKD", character)
            plain = "".join(part for part in parts if advance(part, face))
            lost_letters |= character.isalpha() and not plain
            kept += plain
    if lost_letters and not any(character.isalnum() for character in kept):
        return ""  # The punctuation of a name is not a name.
    return " ".join(kept.split())[:_LONGEST]

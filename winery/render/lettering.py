"""Writes headings and players' names in pictures, whatever their length or script."""

import unicodedata

from winery.render import layout
from winery.render.drawing import Sheet, Typeface, character_width, curve
from winery.render.mosaic import Sprite
from winery.render.palette import GOLD, IVORY, SHELF, WINE, Colour
from winery.render.table import draw_grapes
from winery.words import say, tr

_PLACE_NAMES = {1: tr("1st place"), 2: tr("2nd place"), 3: tr("3rd place")}
MIN_TEXT_SCALE = 0.75
"""Text can be narrowed to this fraction of its width and still be read on a phone."""
_MAX_CHARACTERS = 100
"""Longer text could never fit, so it is cut to this length before it is measured."""
_SUBSTITUTES = str.maketrans("ŁłĐđĦħŦŧŊŋƏə", "LlDdHhTtNnEe")
"""These replace Latin letters that the fonts lack and that Unicode cannot decompose."""


def heading(title: str, subtitle: str) -> Sprite:
    sheet = Sheet(layout.WIDTH, layout.SHELF_HEIGHT, SHELF)
    middle, room, subtitle = layout.WIDTH / 2, layout.WIDTH - 240, drawable(subtitle)
    title = drawable(title, Typeface.FANCY)
    write(sheet, middle, 92 if subtitle else 120, title, 96, GOLD, room, Typeface.FANCY)
    write(sheet, middle, 160, subtitle, 50, IVORY, room)
    for x in (62, layout.WIDTH - 62):
        sheet.line(curve((x, 58), (x - 2, 46), (x + 2, 38), (x + 12, 34)), GOLD, 4)
        draw_grapes(sheet, x, 54, 9, WINE)
    return sheet.sprite()


def can_draw(name: str) -> bool:
    """Whether the font has enough of a name for it to be recognised."""
    drawn = drawable(name)
    lost = [one for one in name if not (one.isspace() or drawable(one))]
    return bool(drawn) and (not lost or sum(map(str.isalpha, drawn)) > sum(map(str.isalpha, lost)))


def name_or_place(name: str, rank: int) -> str:
    """Return a player's name, or their place if the name cannot be drawn."""
    name = name or tr("Former player")
    if not can_draw(name):
        name = say(_PLACE_NAMES.get(rank) or tr("Place {rank}", rank=rank))
    return drawable(name)


def write(
    sheet: Sheet,
    x: float,
    baseline: float,
    text: str,
    size: int,
    colour: Colour,
    room: float,
    face: Typeface = Typeface.PLAIN,
    align: str = "m",
) -> None:
    """Write text. If it is wider than `room`, narrow it, and if need be shorten it."""
    while not fits(text, size, room, face):
        text = text[:-2].rstrip() + "…"
    if text:
        sheet.text(x, baseline, text, size, colour, align=align, face=face, widest=room)


def fits(text: str, size: int, room: float, face: Typeface = Typeface.PLAIN) -> bool:
    return text_width(text, size, face) * MIN_TEXT_SCALE <= room


def text_width(text: str, size: int, face: Typeface = Typeface.PLAIN) -> float:
    return size * sum(character_width(character, face) for character in text)


def drawable(text: str, face: Typeface = Typeface.PLAIN) -> str:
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

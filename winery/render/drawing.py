"""Draws shapes with smooth edges, at three times their size, and scales them down to sprites."""

import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from threading import Lock

from PIL import Image, ImageDraw, ImageFont

from winery.render.mosaic import Sprite
from winery.render.palette import Colour, to_palette

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_SCALE = 3
_STRIP = 32 * _SCALE
"""Rows scaled down at a time, since a second copy of a large sheet would take 16 MB."""
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ")
"""Some languages put no-break spaces in numbers and before marks, and a font may lack them."""
_FONT_LOCK = Lock()
"""Pictures are drawn in several threads, but only one may use a loaded font at a time."""


class Typeface(Enum):
    PLAIN = "BarlowSemiCondensed-Bold.ttf"
    FANCY = "Fraunces-BoldItalic.ttf"


@cache
def _font(face: Typeface, size: int) -> ImageFont.FreeTypeFont:
    data = (files("winery.render") / "fonts" / face.value).read_bytes()
    return ImageFont.truetype(BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)


class Sheet:
    """A transparent surface to draw a sprite on, measured in pixels of the finished picture.

    Soft edges fade into the colour `ground`, so it should be the colour that will be behind them.
    """

    def __init__(self, width: int, height: int, ground: Colour) -> None:
        self.ground = ground
        self._image = Image.new("RGBA", (width * _SCALE, height * _SCALE), (*ground, 0))
        self._draw = ImageDraw.Draw(self._image)

    def box(
        self,
        box: Box,
        radius: float,
        fill: Colour | None = None,
        outline: Colour | None = None,
        width: float = 0,
    ) -> None:
        left, top, right, bottom = (round(edge * _SCALE) for edge in box)
        corners = left, top, right - 1, bottom - 1
        self._draw.rounded_rectangle(corners, radius * _SCALE, fill, outline, round(width * _SCALE))

    def disc(self, x: float, y: float, radius: float, fill: Colour) -> None:
        self._draw.circle((x * _SCALE, y * _SCALE), radius * _SCALE, fill)

    def shape(self, points: Iterable[Point], fill: Colour) -> None:
        self._draw.polygon([(x * _SCALE, y * _SCALE) for x, y in points], fill)

    def line(self, points: list[Point], colour: Colour, width: float) -> None:
        scaled = [(x * _SCALE, y * _SCALE) for x, y in points]
        self._draw.line(scaled, colour, round(width * _SCALE), joint="curve")
        for x, y in (points[0], points[-1]):
            self.disc(x, y, width / 2 - 0.2, colour)

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float,
        colour: Colour,
        *,
        align: str = "m",
        face: Typeface = Typeface.PLAIN,
        stretch: float = 1,
        widest: float = 10_000,
    ) -> None:
        """Write text with its left, middle or right (`l`, `m`, `r`) at `x`, fitted to `widest`."""
        text = text.translate(_PLAIN_SPACES)
        with _FONT_LOCK:
            font = _font(face, round(size * _SCALE))
            left, top, right, bottom = map(round, font.getbbox(text, anchor="ls"))
            glyphs = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(glyphs).text((-left, -top), text, 255, font, anchor="ls")
        glyphs = glyphs.resize((round(min(glyphs.width * stretch, widest * _SCALE)), glyphs.height))
        start = x * _SCALE - glyphs.width * "lmr".index(align) / 2
        self._image.paste(colour, (round(start), round(baseline * _SCALE) + top), glyphs)

    def lay(self, other: "Sheet", x: float, y: float, degrees: float = 0) -> None:
        """Paste another sheet onto this one, centred on a point and rotated clockwise."""
        image = other._image.rotate(-degrees, Image.Resampling.BILINEAR, expand=True)
        corner = round(x * _SCALE - image.width / 2), round(y * _SCALE - image.height / 2)
        self._image.alpha_composite(image, corner)

    def smooth(self) -> Image.Image:
        """Return the drawing at its final size and in full colour, on the `ground` colour."""
        width, height = self._image.size
        small = Image.new("RGB", (width // _SCALE, height // _SCALE))
        for top in range(0, height, _STRIP):
            strip = self._image.crop((0, top, width, top + _STRIP))
            flat = Image.new("RGB", strip.size, self.ground)
            flat.paste(strip, mask=strip)
            small.paste(flat.reduce(_SCALE), (0, top // _SCALE))
        return small

    def png(self) -> bytes:
        """Return the drawing at its final size and in full colour, on no background."""
        self._image.reduce(_SCALE).save(file := BytesIO(), "PNG")
        return file.getvalue()

    def sprite(self) -> Sprite:
        alpha = self._image.getchannel("A").reduce(_SCALE)
        return Sprite(to_palette(self.smooth()), alpha.point([0] * 40 + [255] * 216, "1"))


def curve(*points: Point) -> list[Point]:
    """Trace cubic Bézier curves, given a start and then two control points and an end for each."""
    traced = [points[0]]
    for index in range(0, len(points) - 1, 3):
        xs, ys = zip(*points[index : index + 4], strict=True)
        for step in range(1, 17):
            t, s = step / 16, 1 - step / 16
            weights = (s**3, 3 * s * s * t, 3 * s * t * t, t**3)
            x, y = (sum(w * v for w, v in zip(weights, vs, strict=True)) for vs in (xs, ys))
            traced.append((x, y))
    return traced


def mirrored(half: Sequence[Point]) -> list[Point]:
    """Return a symmetrical outline, given its right half."""
    return [*half, *((-x, y) for x, y in reversed(half))]


def transformed(points: Iterable[Point], x: float, y: float, scale: float = 1) -> list[Point]:
    """Scale points about the origin, and then move them by `x` and `y`."""
    return [(x + px * scale, y + py * scale) for px, py in points]


@lru_cache(maxsize=4096)
def character_width(character: str, face: Typeface) -> float:
    """Return a character's width as a fraction of the font size, or 0 if the font lacks it."""
    if unicodedata.category(character)[0] in "CM":
        return 0
    with _FONT_LOCK:
        font = _font(face, 100)
        # No font has U+FFFF, so it draws the box that stands for every missing character.
        missing = bytes(font.getmask(character)) == bytes(font.getmask("\uffff"))
        return 0 if missing else font.getlength(character) / 100

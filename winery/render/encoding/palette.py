"""The one palette that every picture shares.

Encoding is most of a picture's cost, and it is several times quicker at one byte a pixel. So each
sprite is reduced to this palette once, and a board is only pasted together. Few steps between
colours keep the files small; the picture is always shown scaled down, which smooths them.
"""

from functools import cache

from PIL import Image

Colour = tuple[int, int, int]

CLOTH = (92, 20, 48)
WEAVE = (108, 30, 60)
SHELF = (48, 10, 28)
SHADOW = (30, 6, 18)
ROSE = (172, 112, 132)
WINE = (196, 36, 84)
GOLD = (244, 198, 96)
BRASS = (186, 134, 48)
IVORY = (255, 252, 244)
PARCHMENT = (253, 236, 196)
SKIN = (250, 208, 168)
SKY = (96, 224, 252)
BLACK = (20, 18, 28)
RED = (212, 20, 40)
BLUE = (16, 92, 216)
GREEN = (8, 124, 56)

_INKS = (BLACK, RED, BLUE, GREEN)
_BLENDS = (
    *((paper, ink, 4) for paper in (IVORY, PARCHMENT) for ink in _INKS),
    *((SHELF, light, 4) for light in (GOLD, IVORY, ROSE, SKY)),
    *((ink, GOLD, 2) for ink in _INKS),
    (CLOTH, GOLD, 4),
    (CLOTH, IVORY, 4),
    (CLOTH, WEAVE, 1),
    (SHELF, WINE, 2),
    (SHADOW, SKIN, 1),
    (BRASS, PARCHMENT, 2),
)


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


COLOURS = tuple(
    dict.fromkeys(blend(a, b, step / steps) for a, b, steps in _BLENDS for step in range(steps + 1))
)
PALETTE = bytes(channel for colour in COLOURS for channel in colour)


@cache
def _reference() -> Image.Image:
    image = Image.new("P", (1, 1))
    image.putpalette(PALETTE)
    return image


def reduce(image: Image.Image) -> Image.Image:
    """The image in the shared palette."""
    return image.convert("RGB").quantize(palette=_reference(), dither=Image.Dither.NONE)


def blank(size: tuple[int, int], colour: Colour) -> Image.Image:
    image = Image.new("P", size, COLOURS.index(colour))
    image.putpalette(PALETTE)
    return image

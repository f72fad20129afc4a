"""The palette that every picture uses.

Encoding takes most of a picture's time, and is several times faster at one byte per pixel. So each
sprite is converted to this palette once. There are few shades between colours, which keeps files
small. Discord always shows the picture scaled down, and that smooths the edges.
"""

from PIL import Image

Colour = tuple[int, int, int]

CLOTH = (92, 20, 48)  # The table under the piles.
WEAVE = (108, 30, 60)  # The faint pattern on the table.
SHELF = (48, 10, 28)  # The band across the top of the picture.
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

_SUIT_COLOURS = (BLACK, RED, BLUE, GREEN)
_BLENDS = (
    *((paper, ink, 4) for paper in (IVORY, PARCHMENT) for ink in _SUIT_COLOURS),
    *((SHELF, light, 4) for light in (GOLD, IVORY, ROSE, SKY)),
    *((ink, GOLD, 2) for ink in _SUIT_COLOURS),
    (CLOTH, GOLD, 4),
    (CLOTH, IVORY, 4),
    (CLOTH, WEAVE, 1),
    (SHELF, WINE, 2),
    (SHADOW, SKIN, 1),
    (BRASS, PARCHMENT, 2),
)
"""Each entry is two colours that meet at an edge, and the number of steps from one to the other."""


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


COLOURS = tuple(
    dict.fromkeys(blend(a, b, step / steps) for a, b, steps in _BLENDS for step in range(steps + 1))
)
PALETTE = bytes(channel for colour in COLOURS for channel in colour)


def to_palette(image: Image.Image) -> Image.Image:
    return image.convert("RGB").quantize(palette=blank((1, 1), CLOTH), dither=Image.Dither.NONE)


def blank(size: tuple[int, int], colour: Colour) -> Image.Image:
    image = Image.new("P", size, COLOURS.index(colour))
    image.putpalette(PALETTE)
    return image

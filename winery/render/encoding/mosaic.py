"""A picture put together from pieces of rows, each as wide as a column of the table.

Every paste in Pillow gives up the GIL and must win it back from the event loop, which costs a busy
bot more than the pixels do. Swapping pieces in a list and joining them once gives it up never.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import ne

from PIL import Image

from winery.render.encoding.palette import Colour, blank
from winery.render.encoding.png import Canvas
from winery.render.sprites.drawing import Sprite

Tile = Sequence[bytes]
"""Rows of pixels, from the top."""
Area = tuple[int, int, int, int]
"""Left, top, right and bottom."""

_CHANGED_ROWS = re.compile(rb"\x01(?:\x00{0,16}\x01)*")
"""Among one flag for each row. A short gap is cheaper to draw again than to step over."""


def rows_of(image: Image.Image) -> Tile:
    """Rows that are alike are one object."""
    pixels, width, seen = image.tobytes(), image.width, dict[bytes, bytes]()
    rows = (pixels[start : start + width] for start in range(0, len(pixels), width))
    return [seen.setdefault(row, row) for row in rows]


@cache
def tile(sprite: Sprite, ground: Colour, width: int, indent: int = 0) -> Tile:
    sprite.paste(image := blank((width, sprite.image.height), ground), indent, 0)
    return rows_of(image)


def cut(background: Image.Image, edges: Sequence[int]) -> list[bytes]:
    """Pieces for a `Mosaic`: a margin, then in each row the columns between these edges and a seam.

    A seam runs from the last column of its row to the first column of the next.
    """
    rows, seen = rows_of(background), dict[bytes, bytes]()
    starts = [Canvas.ROW_START + row[: edges[0]] for row in rows]
    pieces = [starts[0]]
    for row, next_start in zip(rows, [*starts[1:], Canvas.ROW_START], strict=True):
        pieces += [row[left:right] for left, right in pairwise(edges)]
        pieces.append(row[edges[-1] :] + next_start)
    return [seen.setdefault(piece, piece) for piece in pieces]


class Mosaic:
    def __init__(self, background: list[bytes], height: int) -> None:
        self._pieces, self._height = background.copy(), height
        self._across = len(background) // height
        self._laid: list[list[tuple[int, Tile]]] = [[] for _ in range(self._across)]

    def lay(self, column: int, top: int, rows: Tile) -> None:
        start = top * self._across + 1 + column
        self._pieces[start : start + len(rows) * self._across : self._across] = rows
        self._laid[1 + column].append((top, rows))

    def changes(self, before: "Mosaic") -> list[tuple[Area, bytes]]:
        """Where this differs from another laid on the same background, and its pixels there."""
        found, left = [], len(self._pieces[0]) - len(Canvas.ROW_START)
        for column in range(1, self._across):
            right = left + len(self._pieces[column])
            if self._laid[column] != before._laid[column]:
                now, then = (one._pieces[column :: self._across] for one in (self, before))
                for run in _CHANGED_ROWS.finditer(bytes(map(ne, now, then))):
                    top, bottom = run.span()
                    found.append(((left, top, right, bottom), b"".join(now[top:bottom])))
            left = right
        return found

    def canvas(self) -> Canvas:
        return Canvas(bytearray().join(self._pieces), self._height)

"""Assembles a picture from sprites and rows of pixels, and writes it as a PNG file.

A picture is made by joining byte strings, each of which is one row of pixels in one column. Every
paste in Pillow releases the GIL and then has to wait for it again, which on a busy bot takes longer
than copying the pixels. Replacing items in a list and joining them never releases the GIL.

Pillow's own writer would spend most of a move's time in zlib, even at the lowest level. ISA-L
compresses to the same size about six times faster, and the rest of a PNG is four simple chunks.
Drawing straight into the PNG's buffer is not in Pillow's documented API, so its version is bounded.
"""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import ne
from typing import NamedTuple, cast

from isal import isal_zlib
from PIL import Image

from winery.render.palette import PALETTE, Colour, blank

Tile = Sequence[bytes]
"""A tile is an image as wide as a column, stored as its rows of pixels from top to bottom."""
Area = tuple[int, int, int, int]
"""An area is given by its left, top, right and bottom edges."""

_CHANGED_ROWS = re.compile(rb"\x01(?:\x00{0,16}\x01)*")
"""This finds runs in one "changed" byte per row. Redrawing a short gap is faster than skipping."""
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_INDEXED = (8, 3, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Sprite:
    image: Image.Image
    mask: Image.Image

    def paste(self, canvas: Image.Image, x: int, y: int) -> None:
        canvas.paste(self.image, (x, y), self.mask)


class PlacedSprite(NamedTuple):
    """A sprite and the position of its top left corner."""

    sprite: Sprite
    x: int
    y: int

    @property
    def area(self) -> Area:
        width, height = self.sprite.image.size
        return self.x, self.y, self.x + width, self.y + height

    def paste(self, canvas: Image.Image) -> None:
        self.sprite.paste(canvas, self.x, self.y)


class Canvas:
    """An image to draw on, whose buffer is laid out as PNG data so that it need not be copied."""

    ROW_START = b"\0"
    """PNG's byte for an unfiltered row. The buffer ends in a spare one to fill Pillow's stride."""

    def __init__(self, rows: bytearray, height: int) -> None:
        self._rows, stride = memoryview(rows), len(rows) // height
        pixels = cast(bytearray, self._rows[1:])
        self.image = Image.frombuffer("P", (stride - 1, height), pixels, "raw", "P", stride, 1)
        self.image.readonly = 0  # Otherwise Pillow would draw on a copy of the buffer.

    def encode(self) -> bytes:
        header = _chunk(b"IHDR", struct.pack(">II5B", *self.image.size, *_EIGHT_BIT_INDEXED))
        pixels = _chunk(b"IDAT", isal_zlib.compress(self._rows[:-1], 1))
        end = _chunk(b"IEND", b"")
        return b"".join((_SIGNATURE, header, _chunk(b"PLTE", PALETTE), pixels, end))


def encode(image: Image.Image) -> bytes:
    """Return an image in the shared palette as a PNG file."""
    canvas = Canvas(bytearray((image.width + 1) * image.height + 1), image.height)
    canvas.image.paste(image)
    return canvas.encode()


def _chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", isal_zlib.crc32(body))


def rows_of(image: Image.Image) -> Tile:
    """Split an image into its rows. Equal rows share one object, to save memory."""
    pixels, width, seen = image.tobytes(), image.width, dict[bytes, bytes]()
    rows = (pixels[start : start + width] for start in range(0, len(pixels), width))
    return [seen.setdefault(row, row) for row in rows]


@cache
def tile(sprite: Sprite, ground: Colour, width: int) -> Tile:
    """Turn a sprite into a tile `width` pixels wide, on a background of the colour `ground`."""
    sprite.paste(image := blank((width, sprite.image.height), ground), 0, 0)
    return rows_of(image)


def split_background(background: Image.Image, edges: Sequence[int]) -> list[bytes]:
    """Split an image into the pieces of a `Mosaic`, with columns between the given edges.

    The first piece is the top row's left margin. Each row then has a piece for each column, and one
    more that holds its right margin and the left margin of the next row.
    """
    rows, seen = rows_of(background), dict[bytes, bytes]()
    starts = [Canvas.ROW_START + row[: edges[0]] for row in rows]
    pieces = [starts[0]]
    for row, next_start in zip(rows, [*starts[1:], Canvas.ROW_START], strict=True):
        pieces += [row[left:right] for left, right in pairwise(edges)]
        pieces.append(row[edges[-1] :] + next_start)
    return [seen.setdefault(piece, piece) for piece in pieces]


class Mosaic:
    """A picture made of a background from `split_background` with tiles laid over it."""

    def __init__(self, background: list[bytes], height: int) -> None:
        self._pieces, self._height = background.copy(), height
        self._per_row = len(background) // height
        self._tiles_by_column: list[list[tuple[int, Tile]]] = [[] for _ in range(self._per_row)]

    def lay(self, column: int, top: int, rows: Tile) -> None:
        start = top * self._per_row + 1 + column
        self._pieces[start : start + len(rows) * self._per_row : self._per_row] = rows
        self._tiles_by_column[1 + column].append((top, rows))

    def changes(self, before: "Mosaic") -> list[tuple[Area, bytes]]:
        """Return each area that differs from a mosaic with the same background, and its pixels."""
        found, left = [], len(self._pieces[0]) - len(Canvas.ROW_START)
        for column in range(1, self._per_row):
            right = left + len(self._pieces[column])
            if self._tiles_by_column[column] != before._tiles_by_column[column]:
                current, previous = (one._pieces[column :: self._per_row] for one in (self, before))
                for run in _CHANGED_ROWS.finditer(bytes(map(ne, current, previous))):
                    top, bottom = run.span()
                    found.append(((left, top, right, bottom), b"".join(current[top:bottom])))
            left = right
        return found

    def canvas(self) -> Canvas:
        return Canvas(bytearray().join(self._pieces), self._height)

"""Writes an animated GIF one frame at a time, because Pillow's `save` keeps every frame in memory.

Each frame is a board with sprites on top, and stores only what changed since the frame before.
The changes are found by comparing the boards' tiles and the lists of sprites, not whole images.
"""

import struct
from collections.abc import Sequence

from PIL import Image

from winery.render.mosaic import Area, Mosaic, PlacedSprite
from winery.render.palette import COLOURS, PALETTE

_TRANSPARENT = len(COLOURS)
_HAS_256_COLOURS = 0xF7
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_GRAPHIC_CONTROL = b"!\xf9\x04"
_DRAW_OVER_PREVIOUS = 0b101
_BITS_PER_PIXEL = 8


class GifWriter:
    def __init__(self, board: Mosaic, sprites: Sequence[PlacedSprite], milliseconds: int) -> None:
        self._board, self._image, self._sprites = board, board.canvas().image, sprites
        first = self._image.copy()
        for sprite in sprites:
            sprite.paste(first)
        self.data = bytearray(b"GIF89a" + struct.pack("<HHBxx", *first.size, _HAS_256_COLOURS))
        self.data += PALETTE.ljust(3 * 256, b"\0") + _LOOP_FOREVER
        self._write_frame(first, 0, 0, milliseconds)

    def add_frame(self, board: Mosaic, sprites: Sequence[PlacedSprite], milliseconds: int) -> None:
        changed = [] if board is self._board else board.changes(self._board)
        gone = [one for one in self._sprites if one not in sprites]
        new = [one for one in sprites if one not in self._sprites]
        self._board, self._sprites = board, sprites
        areas = [area for area, _ in changed] + [one.area for one in gone + new]
        left, top, right, bottom = self._bounding_box(areas)
        patch = Image.new("P", (right - left, bottom - top), _TRANSPARENT)
        for (x0, y0, x1, y1), pixels in changed:
            piece = Image.frombuffer("P", (x1 - x0, y1 - y0), pixels, "raw", "P", 0, 1)
            self._image.paste(piece, (x0, y0))
            patch.paste(piece, (x0 - left, y0 - top))
        for one in gone:
            patch.paste(self._image.crop(one.area), (one.x - left, one.y - top), one.sprite.mask)
        for one in sprites:
            if any(_overlap(one.area, area) for area in areas):
                one.sprite.paste(patch, one.x - left, one.y - top)
                areas.append(one.area)
        self._write_frame(patch, left, top, milliseconds)

    def finish(self) -> bytes:
        self.data += b";"
        return bytes(self.data)

    def _write_frame(self, patch: Image.Image, left: int, top: int, milliseconds: int) -> None:
        timing = struct.pack("<BHBx", _DRAW_OVER_PREVIOUS, milliseconds // 10, _TRANSPARENT)
        place = struct.pack("<c4HxB", b",", left, top, *patch.size, _BITS_PER_PIXEL)
        self.data += b"".join((_GRAPHIC_CONTROL, timing, place, patch.tobytes("gif", "P"), b"\0"))

    def _bounding_box(self, areas: list[Area]) -> Area:
        """Return the part of the picture that holds all the areas. GIF needs at least one pixel."""
        lefts, tops, rights, bottoms = zip(*areas or [(0, 0, 1, 1)], strict=True)
        right, bottom = min(max(rights), self._image.width), min(max(bottoms), self._image.height)
        return max(min(lefts), 0), max(min(tops), 0), right, bottom


def _overlap(one: Area, other: Area) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]

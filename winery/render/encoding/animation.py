"""An animation of sprites over a changing table, in which each frame holds only what changed.

No pixels are compared: the mosaics say which of their pieces differ, and a sprite has its outline.
"""

from collections.abc import Sequence

from PIL import Image

from winery.render.encoding import gif
from winery.render.encoding.mosaic import Area, Mosaic
from winery.render.sprites.drawing import Placed


class Film:
    def __init__(self, table: Mosaic, sprites: Sequence[Placed], milliseconds: int) -> None:
        self._table, self._image, self._sprites = table, table.canvas().image, sprites
        first = self._image.copy()
        for sprite, x, y in sprites:
            sprite.paste(first, x, y)
        self._file = bytearray(gif.header(*first.size) + gif.frame(first, 0, 0, milliseconds))

    @property
    def size(self) -> int:
        """The bytes written so far."""
        return len(self._file)

    def show(self, table: Mosaic, sprites: Sequence[Placed], milliseconds: int) -> None:
        changed = [] if table is self._table else table.changes(self._table)
        gone = [one for one in self._sprites if one not in sprites]
        new = [one for one in sprites if one not in self._sprites]
        self._table, self._sprites = table, sprites
        areas = [area for area, _ in changed] + [one.area for one in gone + new]
        left, top, right, bottom = self._around(areas)
        patch = Image.new("P", (right - left, bottom - top), gif.UNCHANGED)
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
        self._file += gif.frame(patch, left, top, milliseconds)

    def finish(self) -> bytes:
        self._file += gif.END
        return bytes(self._file)

    def _around(self, areas: list[Area]) -> Area:
        """The least of the picture that holds them all. A frame cannot be empty."""
        lefts, tops, rights, bottoms = zip(*areas or [(0, 0, 1, 1)], strict=True)
        width, height = self._image.size
        return (
            max(min(lefts), 0),
            max(min(tops), 0),
            min(max(rights), width),
            min(max(bottoms), height),
        )


def _overlap(one: Area, other: Area) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]

"""PNG files from images in the shared palette.

Pillow's own writer spends most of a tap's time in zlib, even at its lowest level. ISA-L makes a
stream of the same size about six times faster, and the rest of the format is four chunks.
"""

import struct
from typing import cast

from isal import isal_zlib
from PIL import Image

from winery.render.encoding.palette import PALETTE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_INDEXED = (8, 3, 0, 0, 0)


class Canvas:
    """An image to draw on, whose pixels already lie as PNG wants them."""

    ROW_START = b"\0"
    """Means "not filtered". One more ends the buffer, as Pillow counts it with the row before."""

    def __init__(self, rows: bytearray, height: int) -> None:
        self._rows, stride = memoryview(rows), len(rows) // height
        pixels = cast(bytearray, self._rows[1:])
        self.image = Image.frombuffer("P", (stride - 1, height), pixels, "raw", "P", stride, 1)
        self.image.readonly = 0  # Or Pillow would draw on a copy.

    def encode(self) -> bytes:
        return b"".join(
            (
                _SIGNATURE,
                _chunk(b"IHDR", struct.pack(">II5B", *self.image.size, *_EIGHT_BIT_INDEXED)),
                _chunk(b"PLTE", PALETTE),
                _chunk(b"IDAT", isal_zlib.compress(self._rows[:-1], 1)),
                _chunk(b"IEND", b""),
            )
        )


def encode(image: Image.Image) -> bytes:
    canvas = Canvas(bytearray((image.width + 1) * image.height + 1), image.height)
    canvas.image.paste(image)
    return canvas.encode()


def _chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", isal_zlib.crc32(body))

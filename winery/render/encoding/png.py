"""Writes PNG files from images in the shared palette.

Pillow's own writer would spend most of a move's time in zlib, even at the lowest level. ISA-L
compresses to the same size about six times faster, and the rest of a PNG is four simple chunks.
"""

import struct
from typing import cast

from isal import isal_zlib
from PIL import Image

from winery.render.encoding.palette import PALETTE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_INDEXED = (8, 3, 0, 0, 0)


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

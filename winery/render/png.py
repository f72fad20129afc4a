"""PNG files from images in the shared palette.

Pillow's own writer spends most of a tap's time in zlib, even at its lowest level. ISA-L makes a
stream of the same size about six times faster, and the rest of the format is four chunks.
"""

import struct
import threading
from typing import cast

from isal import isal_zlib
from PIL import Image

from winery.render.layout import WIDTH
from winery.render.palette import COLOURS

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE = bytes(channel for colour in COLOURS for channel in colour)
_EIGHT_BIT_INDEXED = (8, 3, 0, 0, 0)


_kept = threading.local()


def canvas(height: int) -> Image.Image:
    """A surface for `encode`, lent to this thread until it asks for the next.

    Its pixels already lie as PNG wants them, a zero for "not filtered" before each row. It is
    reused because fresh memory of this size costs more in page faults than the drawing does.
    """
    if getattr(_kept, "height", None) != height:
        rows = bytearray((WIDTH + 1) * height + 1)
        pixels = cast(bytearray, memoryview(rows)[1:])
        image = Image.frombuffer("P", (WIDTH, height), pixels, "raw", "P", WIDTH + 1, 1)
        image.readonly = 0  # Or Pillow would draw on a copy.
        _kept.height, _kept.rows, _kept.image = height, memoryview(rows)[:-1], image
    return cast(Image.Image, _kept.image)


def encode(image: Image.Image) -> bytes:
    if image is not (surface := canvas(image.height)):
        surface.paste(image)
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">II5B", *image.size, *_EIGHT_BIT_INDEXED)),
            _chunk(b"PLTE", _PALETTE),
            _chunk(b"IDAT", isal_zlib.compress(_kept.rows, 1)),
            _chunk(b"IEND", b""),
        )
    )


def _chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", isal_zlib.crc32(body))

"""PNG files from images in the shared palette.

Pillow's own writer spends most of a tap's time in zlib, even at its lowest level. ISA-L makes a
stream of the same size about six times faster, and the rest of the format is four chunks.
"""

import struct

from isal import isal_zlib
from PIL import Image

from winery.render.palette import COLOURS

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE = bytes(channel for colour in COLOURS for channel in colour)
_EIGHT_BIT_INDEXED = (8, 3, 0, 0, 0)


def encode(image: Image.Image) -> bytes:
    # Cropping past the left edge puts a zero before each row, which PNG reads as "not filtered".
    rows = image.crop((-1, 0, *image.size)).tobytes()
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">II5B", *image.size, *_EIGHT_BIT_INDEXED)),
            _chunk(b"PLTE", _PALETTE),
            _chunk(b"IDAT", isal_zlib.compress(rows, 1)),
            _chunk(b"IEND", b""),
        )
    )


def _chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", isal_zlib.crc32(body))

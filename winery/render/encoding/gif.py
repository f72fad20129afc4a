"""GIF files in the shared palette, written a patch at a time. Pillow's `save` keeps every frame."""

import struct

from PIL import Image

from winery.render.encoding.palette import COLOURS, PALETTE

UNCHANGED = len(COLOURS)
"""A transparent index beyond the palette."""

_FULL_PALETTE = 0xF7
_LOOP = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_TIMING = b"!\xf9\x04"
_KEEP_AND_SHOW_THROUGH = 0b101
_BITS = 8


def header(width: int, height: int) -> bytes:
    screen = struct.pack("<HHBxx", width, height, _FULL_PALETTE)
    return b"GIF89a" + screen + PALETTE.ljust(3 * 256, b"\0") + _LOOP


def frame(patch: Image.Image, left: int, top: int, milliseconds: int) -> bytes:
    """The patch, laid over the frames before it."""
    timing = struct.pack("<BHBx", _KEEP_AND_SHOW_THROUGH, milliseconds // 10, UNCHANGED)
    place = struct.pack("<c4HxB", b",", left, top, *patch.size, _BITS)
    return b"".join((_TIMING, timing, place, patch.tobytes("gif", "P"), b"\0"))


END = b";"

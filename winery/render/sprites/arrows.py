"""The arrow that shows a move."""

import math

from PIL import Image

from winery.render.encoding.palette import SHADOW, Colour
from winery.render.sprites.drawing import Point, Sheet, curve

_MARGIN = 40
_HEAD_LENGTH = 46


def draw_arrow(canvas: Image.Image, start: Point, end: Point, ink: Colour) -> None:
    """Draw an arrow that curves downwards, where the table is empty, so that it hides few cards."""
    sag = min(40 + abs(end[0] - start[0]) / 5, canvas.height - _MARGIN - max(start[1], end[1]))
    control_points = [
        (a[0] + (b[0] - a[0]) / 4, a[1] + (b[1] - a[1]) / 4 + sag)
        for a, b in ((start, end), (end, start))
    ]
    path = curve(start, *control_points, end)
    left, top = (int(min(values)) - _MARGIN for values in zip(*path, strict=True))
    right, bottom = (int(max(values)) + _MARGIN for values in zip(*path, strict=True))
    *path, (x, y) = [(x - left, y - top) for x, y in path]
    shaft = [point for point in path if math.dist(point, (x, y)) > _HEAD_LENGTH * 0.7] or path[:1]
    heading = math.atan2(y - shaft[-1][1], x - shaft[-1][0])
    head_corners = [
        (x - _HEAD_LENGTH * math.cos(heading + turn), y - _HEAD_LENGTH * math.sin(heading + turn))
        for turn in (-0.55, 0.55)
    ]
    shaft_end = x - 20 * math.cos(heading), y - 20 * math.sin(heading)
    sheet = Sheet(right - left, bottom - top, SHADOW)
    for colour, edge in ((SHADOW, 10), (ink, 2)):
        sheet.line([*shaft, shaft_end], colour, 11 + edge)
        sheet.shape([(x, y), *head_corners], colour)
        sheet.line([(x, y), *head_corners, (x, y)], colour, edge)
    sheet.sprite().paste(canvas, left, top)

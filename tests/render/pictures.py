"""A board's pixels, before they are written as a file."""

from winery.render import board
from winery.render.layout import HEIGHT, BoardLayout
from winery.render.palette import PALETTE


def compose(scene, least_height=HEIGHT):
    image = board._draw(scene, BoardLayout(scene.position, least_height)).image.copy()
    image.putpalette(PALETTE)
    return image

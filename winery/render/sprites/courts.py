"""The portraits of the jack, queen and king. Each is 84 pixels high and stands on its point."""

from winery.render.encoding.palette import BLACK, BRASS, GOLD, IVORY, SKIN, Colour
from winery.render.sprites.drawing import Point, Sheet, curve, mirrored, transformed

_ROBE = [*curve((0, -26), (20, -26), (38, -20), (41, 0)), (0, 0)]
_FEATHER = curve((4, -62), (10, -82), (28, -84), (40, -80), (34, -68), (20, -62), (4, -62))
_CAP = curve((-21, -49), (-40, -62), (-14, -76), (6, -71), (24, -68), (28, -58), (20, -51))
_LONG_HAIR = curve((0, -64), (30, -64), (18, -40), (29, -24), (28, -12), (10, -16), (0, -20))
_BEARD = curve((0, -36), (8, -40), (12, -33), (19, -40), (21, -22), (8, -14), (0, -6))


def draw_court(sheet: Sheet, rank: int, x: float, y: float, colour: Colour) -> None:
    def shape(points: list[Point], fill: Colour) -> None:
        sheet.shape(transformed(points, x, y), fill)

    def symmetric(half: list[Point], fill: Colour) -> None:
        shape(mirrored(half), fill)

    def dot_pairs(points: list[Point], radius: float, fill: Colour) -> None:
        for point in transformed(mirrored(points), x, y):
            sheet.disc(*point, radius, fill)

    def stroke(points: list[Point], fill: Colour, width: float) -> None:
        sheet.line(transformed(points, x, y), fill, width)

    symmetric(_ROBE, colour)
    if rank == 11:
        symmetric([(0, -56), (19, -56), (23, -30), (0, -30)], BRASS)
        symmetric([(0, -26), (17, -26), (13, -10), (0, -19)], IVORY)
        dot_pairs([(0, -41)], 17, SKIN)
        shape(_FEATHER, BRASS)
        shape(_CAP, colour)
        stroke([(-19, -50), (19, -52)], GOLD, 5)
        dot_pairs([(0, -7)], 3.5, GOLD)
        stroke(curve((-4, -33), (0, -31), (4, -32), (7, -35)), BLACK, 1.6)
    elif rank == 12:
        symmetric(_LONG_HAIR, BRASS)
        symmetric(curve((0, -28), (16, -28), (16, -12), (0, -8)), SKIN)
        dot_pairs([(0, -41)], 16, SKIN)
        symmetric([(0, -78), (6, -66), (18, -73), (15, -56), (0, -58)], colour)
        dot_pairs([(0, -78), (18, -73)], 3.5, BRASS)
        dot_pairs([(0, -12), (7, -14), (12, -19)], 2.6, IVORY)
        stroke(curve((-5, -34), (-2, -31), (2, -31), (5, -34)), colour, 2.2)
    else:
        symmetric([(0, -56), (20, -56), (24, -28), (0, -28)], BLACK)
        symmetric([(0, -25), (24, -24), (17, 0), (0, 0)], GOLD)
        dot_pairs([(0, -43)], 17, SKIN)
        symmetric(_BEARD, IVORY)
        symmetric([(0, -83), (10, -67), (26, -79), (21, -53), (0, -53)], BRASS)
        dot_pairs([(0, -62), (13, -60)], 3.2, colour)
        dot_pairs([(1.5, -30)], 1.8, BLACK)
    dot_pairs([(6.5, -43)], 2.1, BLACK)

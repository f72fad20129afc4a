"""The portraits on jacks, queens and kings. Each stands on the point it is given, 84 high."""

from winery.render.encoding.palette import BLACK, BRASS, GOLD, IVORY, SKIN, Colour
from winery.render.sprites.drawing import Point, Sheet, curve, mirrored, placed

_ROBE = [*curve((0, -26), (20, -26), (38, -20), (41, 0)), (0, 0)]


def draw_court(sheet: Sheet, rank: int, x: float, y: float, colour: Colour) -> None:
    def shape(points: list[Point], fill: Colour) -> None:
        sheet.shape(placed(points, x, y), fill)

    def both(half: list[Point], fill: Colour) -> None:
        shape(mirrored(half), fill)

    def dots(points: list[Point], radius: float, fill: Colour) -> None:
        for point in placed(mirrored(points), x, y):
            sheet.disc(*point, radius, fill)

    both(_ROBE, colour)
    if rank == 11:
        both([(0, -56), (19, -56), (23, -30), (0, -30)], BRASS)
        both([(0, -26), (17, -26), (13, -10), (0, -19)], IVORY)
        dots([(0, -41)], 17, SKIN)
        shape(
            curve((4, -62), (10, -82), (28, -84), (40, -80), (34, -68), (20, -62), (4, -62)), BRASS
        )
        shape(
            curve((-21, -49), (-40, -62), (-14, -76), (6, -71), (24, -68), (28, -58), (20, -51)),
            colour,
        )
        sheet.line(placed([(-19, -50), (19, -52)], x, y), GOLD, 5)
        dots([(0, -7)], 3.5, GOLD)
        sheet.line(placed(curve((-4, -33), (0, -31), (4, -32), (7, -35)), x, y), BLACK, 1.6)
    elif rank == 12:
        both(
            curve((0, -64), (30, -64), (18, -40), (29, -24), (28, -12), (10, -16), (0, -20)), BRASS
        )
        both(curve((0, -28), (16, -28), (16, -12), (0, -8)), SKIN)
        dots([(0, -41)], 16, SKIN)
        both([(0, -78), (6, -66), (18, -73), (15, -56), (0, -58)], colour)
        dots([(0, -78), (18, -73)], 3.5, BRASS)
        dots([(0, -12), (7, -14), (12, -19)], 2.6, IVORY)
        sheet.line(placed(curve((-5, -34), (-2, -31), (2, -31), (5, -34)), x, y), colour, 2.2)
    else:
        both([(0, -56), (20, -56), (24, -28), (0, -28)], BLACK)
        both([(0, -25), (24, -24), (17, 0), (0, 0)], GOLD)
        dots([(0, -43)], 17, SKIN)
        both(curve((0, -36), (8, -40), (12, -33), (19, -40), (21, -22), (8, -14), (0, -6)), IVORY)
        both([(0, -83), (10, -67), (26, -79), (21, -53), (0, -53)], BRASS)
        dots([(0, -62), (13, -60)], 3.2, colour)
        dots([(1.5, -30)], 1.8, BLACK)
    dots([(6.5, -43)], 2.1, BLACK)

"""The four suit symbols, shaped so that their outlines differ even when a few pixels high."""

from winery.engine.cards import Suit
from winery.render.encoding.palette import BLACK, BLUE, GREEN, RED, Colour
from winery.render.sprites.drawing import Sheet, curve, mirrored, transformed

# These are the right halves of the shapes, in a square that runs from -50 to 50.
_STEM = curve((3, 8), (4, 30), (9, 42), (20, 50))
_HEART = curve(
    (0, -24), (5, -52), (48, -58), (48, -19), (48, 8), (16, 26), (0, 50),
)  # fmt: skip
_DIAMOND = curve((0, -52), (12, -32), (26, -15), (42, 0), (26, 15), (12, 32), (0, 52))
_SPADE = curve(
    (0, -52), (13, -28), (45, -12), (45, 12), (45, 38), (10, 40), (0, 16),
)  # fmt: skip
_CLUB_HUB = [(0, -20), (7, -10), (20, 6), (0, 18)]
_HALVES = {
    Suit.CLUBS: (_CLUB_HUB, _STEM),
    Suit.DIAMONDS: (_DIAMOND,),
    Suit.HEARTS: (_HEART,),
    Suit.SPADES: (_SPADE, _STEM),
}
_CLUB_LEAVES = ((0, -28), (-28, 12), (28, 12))


def suit_colour(suit: Suit, four_colour: bool) -> Colour:
    if four_colour:
        return (GREEN, BLUE, RED, BLACK)[suit]
    return RED if suit.is_red else BLACK


def draw_suit(sheet: Sheet, suit: Suit, x: float, y: float, size: float, colour: Colour) -> None:
    """Draw a suit symbol `size` pixels high, centred on a point."""
    scale = size / 100
    for half in _HALVES[suit]:
        sheet.shape(transformed(mirrored(half), x, y, scale), colour)
    if suit is Suit.CLUBS:
        for leaf in transformed(_CLUB_LEAVES, x, y, scale):
            sheet.disc(*leaf, 22.5 * scale, colour)

"""The picture that fills the table when the game is won."""

import math
from functools import cache
from random import Random

from winery.engine.cards import SHOWN_SUITS, Card
from winery.render import layout
from winery.render.encoding.palette import CLOTH, GOLD, ROSE, WINE
from winery.render.sprites.cards import Pack, card_sheet
from winery.render.sprites.drawing import PlacedSprite, Sheet, Sprite, Typeface
from winery.render.sprites.ornaments import draw_glass
from winery.render.sprites.suits import draw_suit
from winery.words import tr

_MIDDLE = layout.WIDTH / 2


def celebration(four_colour: bool) -> list[PlacedSprite]:
    """Return the parts of the picture, placed on the table."""
    # Translators: A toast, drawn in large letters when a game is won.
    toast = _toast(tr("Cheers!"))
    return [
        PlacedSprite(arch(four_colour), 0, layout.SHELF_HEIGHT),
        PlacedSprite(toast, layout.WIDTH // 2 - 310, layout.SHELF_HEIGHT + 312),
    ]


@cache
def _toast(text: str) -> Sprite:
    sheet = Sheet(620, 160, CLOTH)
    sheet.text(310, 120, text, 120, GOLD, face=Typeface.FANCY, widest=600)
    return sheet.sprite()


@cache
def arch(four_colour: bool) -> Sprite:
    """Draw an arch of jacks, queens and kings over two wine glasses, with suits around them."""
    sheet = Sheet(layout.WIDTH, layout.HEIGHT - layout.SHELF_HEIGHT, CLOTH)
    scatter = Random(52)
    spots = (50, 50), (150, 40), (260, 42), (70, 150), (165, 125), (30, 250)
    for index, (x, y) in enumerate(spots):
        for side in (x, layout.WIDTH - x):
            suit, colour = scatter.choice(SHOWN_SUITS), (GOLD, ROSE, WINE)[index % 3]
            draw_suit(
                sheet, suit, side, y + scatter.uniform(-9, 9), scatter.uniform(24, 40), colour
            )
    court = [Card(rank, suit) for suit in SHOWN_SUITS for rank in (11, 12, 13)]
    for index, card in enumerate(court):
        degrees = (index - 5.5) * 10.4
        angle = math.radians(degrees)
        centre = _MIDDLE + 505 * math.sin(angle), 605 - 505 * math.cos(angle)
        sheet.lay(card_sheet(card, Pack(four_colour)), *centre, degrees)
    for side in (-1, 1):
        glass = Sheet(120, 160, CLOTH)
        draw_glass(glass, 60, 80, 1.3, 0.8)
        sheet.lay(glass, _MIDDLE + side * 46, 268, side * -14)
    return sheet.sprite()

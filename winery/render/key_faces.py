"""Draws the small pictures that a keypad's buttons show. A phone displays them 20 pixels wide."""

from io import BytesIO

from winery.engine.cards import Card
from winery.render.encoding.palette import BLACK, IVORY, blend
from winery.render.sprites.drawing import Sheet
from winery.render.sprites.suits import draw_suit, suit_colour

_SIZE = 128
"""The size that Discord asks of an emoji."""
_OUTLINE = blend(IVORY, BLACK, 0.25)


def draw_key_face(card: Card | None, *, four_colour: bool = False) -> bytes:
    """Return a PNG of the card's rank and suit, or of an outline if there is no card."""
    sheet = Sheet(_SIZE, _SIZE, IVORY)
    if card is None:
        sheet.box((0, 0, _SIZE, _SIZE), 16, None, _OUTLINE, 7)
    else:
        colour = suit_colour(card.suit, four_colour)
        sheet.box((0, 0, _SIZE, _SIZE), 16, IVORY)
        sheet.text(36, 101, card.rank_label, 112, colour, widest=62)
        draw_suit(sheet, card.suit, 96, 64, 54, colour)
    file = BytesIO()
    sheet.transparent().save(file, "PNG")
    return file.getvalue()

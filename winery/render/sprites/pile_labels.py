"""Pile numbers and cell letters in the colours of their buttons, and where the rows split."""

from functools import cache

from PIL import Image

from winery.engine.cards import Card
from winery.engine.position import Position
from winery.engine.taps import Landing, choices, landing
from winery.render import layout
from winery.render.encoding.mosaic import Tile, tile
from winery.render.encoding.palette import (
    BLACK,
    BLUE,
    COLOURS,
    GOLD,
    GREEN,
    IVORY,
    ROSE,
    SHELF,
    Colour,
    blend,
)
from winery.render.layout import Layout
from winery.render.sprites import cards
from winery.render.sprites.drawing import Sheet
from winery.render.sprites.table import Badge, draw_tab

KEYS_IN_A_ROW = 4
"""Five card buttons do not fit a narrow phone once there is a ten or a queen among them."""
GREY = blend(IVORY, BLACK, 0.75)
_COLOURS = {Landing.HOME: GREEN, Landing.BUILD: BLUE, Landing.EMPTY: GREY, Landing.CELL: GREY}
TAB_TOP = 62
"""Where a cell's tab starts, below the card's rank and suit."""
_DIVIDER = 7


def colour_of(position: Position, card: Card | None) -> Colour | None:
    """The colour of a free card's button, or None if it is disabled."""
    if not card or not (places := position.movable.get(card)):
        return None
    kind = landing(position, places[0])
    # An empty pile may come before a build, and a cell is no move for a card already in one.
    if kind is Landing.EMPTY or card in position.cells:
        moves = choices(position, card)
        return _COLOURS[landing(position, moves[0].to)] if moves else None
    return _COLOURS[kind]


@cache
def pile_key(number: int, colour: Colour | None, badge: Badge, width: int, column: int) -> Tile:
    """`width` is a card's and `column` a column's. The last move's badge lies within the key."""
    sheet, middle, height = Sheet(width, layout.LABEL_HEIGHT, SHELF), width / 2, layout.LABEL_HEIGHT
    if colour:
        sheet.box((5, 0, width - 5, height), 9, colour)
    ink = IVORY if colour else ROSE
    if badge is not Badge.PLAIN:
        arrived, half = badge is Badge.ARRIVED, 22 if number < 10 else 29
        sheet.box(
            (middle - half, 0, middle + half, height), 21, GOLD if arrived else SHELF, GOLD, 4
        )
        ink = SHELF if arrived else GOLD
    sheet.text(middle, 35, str(number), 38, ink)
    return tile(sheet.sprite(), SHELF, column)


@cache
def cell_key(letter: str, colour: Colour | None, paper: Colour, width: int, column: int) -> Tile:
    """The foot of a cell that holds a card, from `TAB_TOP` down."""
    sheet = cards.blank_paper(paper, width, layout.SLOT_HEIGHT)
    draw_tab(sheet, width, colour or SHELF)
    sheet.text(width / 2, 101, letter, 46, IVORY if colour else ROSE)
    return tile(sheet.sprite(), SHELF, column)[TAB_TOP:]


def draw_divider(canvas: Image.Image, plan: Layout) -> None:
    """A rail before the first pile of each of the keypad's rows but the top one."""
    gap = plan.column_width - plan.card_width
    for column in range(KEYS_IN_A_ROW, len(plan.position.piles), KEYS_IN_A_ROW):
        left = plan.left(column) - (gap + _DIVIDER) // 2
        canvas.paste(COLOURS.index(ROSE), (left, layout.LABEL_TOP, left + _DIVIDER, plan.height))

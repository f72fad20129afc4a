"""Pile numbers and cell letters in their buttons' colours, and the dividers between button rows."""

from functools import cache

from PIL import Image

from winery.engine.cards import Card
from winery.engine.position import Position
from winery.engine.taps import Landing, choices, landing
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
from winery.render.layout import LABEL_HEIGHT, LABEL_TOP, SLOT_HEIGHT, BoardLayout
from winery.render.sprites import cards
from winery.render.sprites.drawing import Sheet
from winery.render.sprites.table import Badge, draw_tab

KEYS_IN_A_ROW = 4
"""The number of card buttons in a row. Five do not fit a narrow phone if one is a ten or queen."""
GREY = blend(IVORY, BLACK, 0.75)
_COLOURS = {Landing.HOME: GREEN, Landing.BUILD: BLUE, Landing.EMPTY: GREY, Landing.CELL: GREY}
TAB_TOP = 62
"""The top of the coloured tab that holds a cell's letter, below the card's rank and suit."""
_DIVIDER_WIDTH = 7


def button_colour(position: Position, card: Card | None) -> Colour | None:
    """Return the colour of a free card's button, or None if the button is disabled."""
    if not card or not (places := position.movable.get(card)):
        return None
    kind = landing(position, places[0])
    # A tap uses the first destination, except in these cases, which need the slower `choices`.
    if kind is Landing.EMPTY or card in position.cells:
        moves = choices(position, card)
        return _COLOURS[landing(position, moves[0].to)] if moves else None
    return _COLOURS[kind]


@cache
def pile_label(number: int, colour: Colour | None, badge: Badge, width: int, column: int) -> Tile:
    """Draw a pile's number on its button's colour. `width` is a card's, `column` a column's."""
    sheet, middle, height = Sheet(width, LABEL_HEIGHT, SHELF), width / 2, LABEL_HEIGHT
    if colour:
        sheet.box((5, 0, width - 5, height), 9, colour)
    text_colour = IVORY if colour else ROSE
    if badge is not Badge.PLAIN:
        arrived, half = badge is Badge.ARRIVED, 22 if number < 10 else 29
        ring = middle - half, 0, middle + half, height
        sheet.box(ring, 21, GOLD if arrived else SHELF, GOLD, 4)
        text_colour = SHELF if arrived else GOLD
    sheet.text(middle, 35, str(number), 38, text_colour)
    return tile(sheet.sprite(), SHELF, column)


@cache
def cell_label(letter: str, colour: Colour | None, paper: Colour, width: int, column: int) -> Tile:
    """Draw the bottom part of an occupied cell, from `TAB_TOP` down, with its letter."""
    sheet = cards.blank_card_sheet(paper, width, SLOT_HEIGHT)
    draw_tab(sheet, width, colour or SHELF)
    sheet.text(width / 2, 101, letter, 46, IVORY if colour else ROSE)
    return tile(sheet.sprite(), SHELF, column)[TAB_TOP:]


def draw_dividers(canvas: Image.Image, layout: BoardLayout) -> None:
    """Draw a vertical line before each pile whose button starts a new row."""
    gap = layout.column_width - layout.card_width
    for column in range(KEYS_IN_A_ROW, len(layout.position.piles), KEYS_IN_A_ROW):
        left = layout.left(column) - (gap + _DIVIDER_WIDTH) // 2
        canvas.paste(COLOURS.index(ROSE), (left, LABEL_TOP, left + _DIVIDER_WIDTH, layout.height))

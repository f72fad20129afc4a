"""Released functions of `winery.render` that are gone or whose arguments have changed."""

from enum import Enum

from winery.engine.cards import DECK, Card
from winery.render import board
from winery.render.encoding.mosaic import Mosaic
from winery.render.encoding.palette import SHELF, Colour
from winery.render.layout import SLOT_HEIGHT, BoardLayout
from winery.render.sprites import cards, table
from winery.render.sprites.drawing import PlacedSprite, Sheet, Sprite
from winery.render.sprites.ornaments import draw_glass

Badge = Enum("Badge", ["PLAIN", "LEFT", "ARRIVED"])


def pile_number(number: int, badge: Badge) -> Sprite:
    return table.pile_number(number)


def glass(cards_home: int) -> Sprite:
    sheet = Sheet(cards.WIDTH, SLOT_HEIGHT, SHELF)
    draw_glass(sheet, cards.WIDTH / 2, 58, 1, cards_home / len(DECK))
    return sheet.sprite()


def lay_table(scene: board.Scene, plan: BoardLayout) -> Mosaic:
    return board.board_mosaic(scene, plan)


def frame_round(plan: BoardLayout, card: Card, colour: Colour) -> PlacedSprite:
    return board.card_frame(plan, card, colour)


def blank_card(card: Card, width: int, height: int) -> Sheet:
    return cards.blank_card_sheet(cards.paper_colour(card), width, height)

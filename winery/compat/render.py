"""Released functions of `winery.render` that are gone or whose arguments have changed."""

from winery.engine.cards import Card
from winery.render import board
from winery.render.encoding.mosaic import Mosaic
from winery.render.encoding.palette import Colour
from winery.render.layout import BoardLayout
from winery.render.sprites import cards
from winery.render.sprites.drawing import PlacedSprite, Sheet


def lay_table(scene: board.Scene, plan: BoardLayout) -> Mosaic:
    return board.board_mosaic(scene, plan)


def frame_round(plan: BoardLayout, card: Card, colour: Colour) -> PlacedSprite:
    return board.card_frame(plan, card, colour)


def blank_card(card: Card, width: int, height: int) -> Sheet:
    return cards.blank_card_sheet(cards.paper_colour(card), width, height)

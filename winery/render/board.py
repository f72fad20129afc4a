"""The picture of a position."""

from dataclasses import dataclass

from PIL import Image

from winery.engine.cards import SHOWN_SUITS, Card
from winery.engine.history import History
from winery.engine.moves import CELLS, HOME, PILES, Move, Place
from winery.engine.position import Position
from winery.render import cards, layout, table
from winery.render.arrows import draw_arrow
from winery.render.layout import Layout
from winery.render.palette import GOLD, SKY, Colour
from winery.render.png import encode
from winery.render.table import Badge
from winery.render.victory import celebration


@dataclass(frozen=True)
class Scene:
    """A position and what is marked on it."""

    position: Position
    moved: tuple[Move, ...] = ()
    """The last turn."""
    left: Place | None = None
    """Where its first card came from."""
    four_colour: bool = False
    advice: Move | None = None
    """Its card is picked out."""
    arrow: bool = False
    """Whether to show where the advice goes, too."""

    @classmethod
    def of(cls, history: History, *, four_colour: bool = False) -> "Scene":
        last = history.last_move
        if last is None:
            return cls(history.position, four_colour=four_colour)
        return cls(
            history.position, history.turns[-1], history.previous.place_of(last.card), four_colour
        )


def draw_board(scene: Scene) -> bytes:
    """The scene as a PNG."""
    return encode(compose(scene))


def compose(scene: Scene, least_height: int = layout.HEIGHT) -> Image.Image:
    plan = Layout(scene.position, least_height)
    canvas = table.bare_table(plan.height)
    _draw_shelf(canvas, plan, scene)
    if scene.position.is_won:
        celebration(scene.four_colour).paste(canvas, 0, layout.SHELF_HEIGHT)
        return canvas
    for place, pile in zip(PILES, scene.position.piles, strict=False):
        _draw_pile(canvas, plan, scene, place, pile)
    if scene.advice is None:
        for move in scene.moved:
            _frame(canvas, plan, move.card, GOLD)
        return canvas
    card, to = scene.advice
    _frame(canvas, plan, card, SKY)
    if scene.arrow:
        draw_arrow(canvas, plan.foot(scene.position.place_of(card), card), plan.foot(to, card))
    return canvas


def _frame(canvas: Image.Image, plan: Layout, card: Card, colour: Colour) -> None:
    left, top, height = plan.box(plan.position.place_of(card), card)
    table.frame(height, colour).paste(canvas, left - table.FRAME, top - table.FRAME)


def _draw_shelf(canvas: Image.Image, plan: Layout, scene: Scene) -> None:
    position, top = scene.position, layout.SLOT_TOP
    for place, card in zip(CELLS, position.cells, strict=False):
        table.cell(place.code, card, scene.four_colour).paste(canvas, plan.left(place.slot), top)
    first = plan.column(HOME, Card(1, SHOWN_SUITS[0]))
    for column, suit in enumerate(SHOWN_SUITS, first):
        sprite = table.foundation(suit, position.foundations[suit], scene.four_colour)
        sprite.paste(canvas, plan.left(column), top)
    start, end = plan.left(len(position.cells)), plan.left(first - 1)
    table.title(position.rules.name, end - start).paste(canvas, start + 10, top)
    table.glass(position.cards_home).paste(canvas, end, top)


def _draw_pile(
    canvas: Image.Image, plan: Layout, scene: Scene, place: Place, pile: tuple[Card, ...]
) -> None:
    left = plan.left(place.slot)
    badge = Badge.LEFT if place == scene.left else Badge.PLAIN
    if scene.moved and scene.moved[0].to == place:
        badge = Badge.ARRIVED
    table.pile_number(place.slot + 1, badge).paste(canvas, left, layout.LABEL_TOP)
    if not pile:
        table.empty_pile().paste(canvas, left, layout.PILE_TOP)
    strip, whole = plan.spacing(len(pile))
    for depth, card in enumerate(pile):
        if whole and card == pile[-1]:
            sprite = cards.face(card, scene.four_colour)
        else:
            sprite = cards.stub(card, scene.four_colour, strip)
        sprite.paste(canvas, left, layout.PILE_TOP + depth * strip)

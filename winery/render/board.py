"""The picture of a position."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import Image

from winery.engine.cards import SHOWN_SUITS, Card
from winery.engine.history import History
from winery.engine.moves import CELLS, Move, Place, Zone
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.render import layout, png, table
from winery.render.arrows import draw_arrow
from winery.render.cards import Pack
from winery.render.layout import Layout
from winery.render.palette import GOLD, SKY, Colour
from winery.render.piles import pile_image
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

    @cached_property
    def pack(self) -> Pack:
        return Pack(self.four_colour, Layout(self.position).card_width)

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
    plan = Layout(scene.position)
    (surface := png.canvas(plan.height)).paste(_setting(scene.position.rules, plan.height))
    return png.encode(_draw(surface, plan, scene))


def compose(scene: Scene, least_height: int = layout.HEIGHT) -> Image.Image:
    plan = Layout(scene.position, least_height)
    return _draw(_setting(scene.position.rules, plan.height).copy(), plan, scene)


@lru_cache(maxsize=12)
def _setting(rules: Rules, height: int) -> Image.Image:
    """What is the same on every board of a game."""
    canvas, plan = table.bare_table(height), Layout(Position(rules, ((),) * rules.piles))
    start, end = plan.left(rules.cells), plan.left(plan.glass_column)
    table.title(rules.name, end - start).paste(canvas, start + 10, layout.SLOT_TOP)
    for slot in range(rules.piles):
        table.pile_number(slot + 1, Badge.PLAIN).paste(canvas, plan.centred(slot), layout.LABEL_TOP)
    return canvas


def _draw(canvas: Image.Image, plan: Layout, scene: Scene) -> Image.Image:
    _draw_shelf(canvas, plan, scene)
    if scene.position.is_won:
        celebration(scene.four_colour).paste(canvas, 0, layout.SHELF_HEIGHT)
        return canvas
    for slot, pile in enumerate(scene.position.piles):
        if pile:
            image = pile_image(pile, scene.pack, *plan.spacing(len(pile)))
            canvas.paste(image, (plan.left(slot), layout.PILE_TOP))
        else:
            table.empty_pile(plan.card_width, scene.position.rules.refills).paste(
                canvas, plan.left(slot), layout.PILE_TOP
            )
    arrived = scene.moved[0].to if scene.moved else None
    for place, badge in ((scene.left, Badge.LEFT), (arrived, Badge.ARRIVED)):
        if place and place.zone is Zone.PILE:
            number = table.pile_number(place.slot + 1, badge)
            number.paste(canvas, plan.centred(place.slot), layout.LABEL_TOP)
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
    table.frame(plan.card_width, height, colour).paste(
        canvas, left - table.FRAME, top - table.FRAME
    )


def _draw_shelf(canvas: Image.Image, plan: Layout, scene: Scene) -> None:
    position, top = scene.position, layout.SLOT_TOP
    for place, card in zip(CELLS, position.cells, strict=False):
        table.cell(place.code, card, scene.pack).paste(canvas, plan.left(place.slot), top)
    for column, suit in enumerate(SHOWN_SUITS, plan.glass_column + 1):
        sprite = table.foundation(suit, position.foundations[suit], scene.pack)
        sprite.paste(canvas, plan.left(column), top)
    table.glass(position.cards_home).paste(canvas, plan.centred(plan.glass_column), top)

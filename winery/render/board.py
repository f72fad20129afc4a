"""The picture of a position."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import Image

from winery.engine.cards import DECK, KING, SHOWN_SUITS, Card
from winery.engine.history import History
from winery.engine.moves import CELLS, Move, Place, Zone
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.render import layout
from winery.render.encoding.mosaic import Mosaic, cut, tile
from winery.render.encoding.palette import CLOTH, GOLD, PALETTE, SHELF, SKY, Colour
from winery.render.encoding.png import Canvas
from winery.render.layout import Layout
from winery.render.sprites import pile_labels as keys
from winery.render.sprites import table
from winery.render.sprites.arrows import draw_arrow
from winery.render.sprites.cards import Pack, paper
from winery.render.sprites.drawing import Placed
from winery.render.sprites.piles import pile_tile
from winery.render.sprites.table import Badge
from winery.render.sprites.victory import celebration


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
    played: bool = False
    """Whether that move is the player's own, looked back on, and so not advice to follow."""
    marks_needed: bool = False
    """Whether to mark the buried cards that the foundations take next."""
    keys: bool = False
    """Whether to show the keypad's colours, and where its rows split."""
    marked: tuple[Card, ...] = ()
    """Buried cards to mark instead of those that the foundations take next."""

    @cached_property
    def pack(self) -> Pack:
        return Pack(self.four_colour, Layout(self.position).card_width)

    @classmethod
    def of(
        cls,
        history: History,
        *,
        four_colour: bool = False,
        marks_needed: bool = False,
        keys: bool = False,
    ) -> "Scene":
        last = history.last_move
        return cls(
            history.position,
            history.turns[-1] if last else (),
            history.previous.place_of(last.card) if last else None,
            four_colour,
            marks_needed=marks_needed,
            keys=keys,
        )


def draw_board(scene: Scene) -> bytes:
    """The scene as a PNG."""
    return _draw(scene, Layout(scene.position)).encode()


def compose(scene: Scene, least_height: int = layout.HEIGHT) -> Image.Image:
    image = _draw(scene, Layout(scene.position, least_height)).image.copy()
    image.putpalette(PALETTE)
    return image


def lay_table(scene: Scene, plan: Layout) -> Mosaic:
    """All but what lies over the cards: frames, the arrow, the divider and the celebration."""
    mosaic = Mosaic(_setting(scene.position.rules, plan.height), plan.height)
    _lay_shelf(mosaic, plan, scene)
    if not scene.position.is_won:
        _lay_piles(mosaic, plan, scene)
        (_lay_keys if scene.keys else _lay_badges)(mosaic, plan, scene)
    return mosaic


def frame_round(plan: Layout, card: Card, colour: Colour) -> Placed:
    left, top, height = plan.box(plan.position.place_of(card), card)
    sprite = table.frame(plan.card_width, height, colour)
    return Placed(sprite, left - table.FRAME, top - table.FRAME)


def _draw(scene: Scene, plan: Layout) -> Canvas:
    canvas = lay_table(scene, plan).canvas()
    if scene.position.is_won:
        celebration(scene.four_colour).paste(canvas.image, 0, layout.SHELF_HEIGHT)
        return canvas
    if scene.keys:
        keys.draw_divider(canvas.image, plan)
    _mark(canvas.image, plan, scene)
    return canvas


@lru_cache(maxsize=24)
def _setting(rules: Rules, height: int) -> list[bytes]:
    """What is the same on every board of a game."""
    image, plan = table.bare_table(height), Layout(Position(rules, ((),) * rules.piles))
    start, end = plan.left(rules.cells), plan.left(plan.glass_column)
    if start < end:
        table.title(rules.name, end - start).paste(image, start + 10, layout.SLOT_TOP)
    for slot in range(rules.piles):
        number = table.pile_number(slot + 1, Badge.PLAIN)
        number.paste(image, plan.left(slot) + plan.indent, layout.LABEL_TOP)
    return cut(image, [plan.left(column) for column in range(rules.piles + 1)])


def _lay_shelf(mosaic: Mosaic, plan: Layout, scene: Scene) -> None:
    position, top, width = scene.position, layout.SLOT_TOP, plan.column_width
    for place, card in zip(CELLS, position.cells, strict=False):
        mosaic.lay(place.slot, top, tile(table.cell(place.code, card, scene.pack), SHELF, width))
    for column, suit in enumerate(SHOWN_SUITS, plan.glass_column + 1):
        sprite = table.foundation(suit, position.foundations[suit], scene.pack)
        mosaic.lay(column, top, tile(sprite, SHELF, width))
    if len(position.cells) <= plan.glass_column:  # Four cells leave it no room.
        glass = table.glass(position.cards_home)
        mosaic.lay(plan.glass_column, top, tile(glass, SHELF, width, plan.indent))


def _lay_piles(mosaic: Mosaic, plan: Layout, scene: Scene) -> None:
    position, width = scene.position, plan.column_width
    needed = scene.marked or (_needed(position) if scene.marks_needed else ())
    for slot, pile in enumerate(position.piles):
        if pile:
            marked = tuple(filter(pile.__contains__, needed)) if needed else ()
            rows = pile_tile(pile, scene.pack, width, *plan.spacing(len(pile)), marked)
        else:
            rows = tile(table.empty_pile(plan.card_width, position.rules.refills), CLOTH, width)
        mosaic.lay(slot, layout.PILE_TOP, rows)


def _needed(position: Position) -> list[Card]:
    return [DECK[4 * rank + suit] for suit, rank in enumerate(position.foundations) if rank < KING]


def _badges(scene: Scene) -> dict[Place | None, Badge]:
    return {scene.left: Badge.LEFT, scene.moved[0].to if scene.moved else None: Badge.ARRIVED}


def _lay_badges(mosaic: Mosaic, plan: Layout, scene: Scene) -> None:
    for place, badge in _badges(scene).items():
        if place and place.zone is Zone.PILE:
            number = table.pile_number(place.slot + 1, badge)
            rows = tile(number, SHELF, plan.column_width, plan.indent)
            mosaic.lay(place.slot, layout.LABEL_TOP, rows)


def _lay_keys(mosaic: Mosaic, plan: Layout, scene: Scene) -> None:
    position, badges, widths = scene.position, _badges(scene), (plan.card_width, plan.column_width)
    for place, card in position.tops.items():
        colour = keys.colour_of(position, card)
        if place.zone is Zone.PILE:
            rows = keys.pile_key(place.slot + 1, colour, badges.get(place, Badge.PLAIN), *widths)
            mosaic.lay(place.slot, layout.LABEL_TOP, rows)
        elif card:
            rows = keys.cell_key(place.code, colour, paper(card), *widths)
            mosaic.lay(place.slot, layout.SLOT_TOP + keys.TAB_TOP, rows)


def _mark(image: Image.Image, plan: Layout, scene: Scene) -> None:
    if scene.advice is None:
        for move in scene.moved:
            _frame(image, plan, move.card, GOLD)
        return
    (card, to), colour = scene.advice, GOLD if scene.played else SKY
    _frame(image, plan, card, colour)
    if scene.arrow:
        start = plan.foot(scene.position.place_of(card), card)
        draw_arrow(image, start, plan.foot(to, card), colour)


def _frame(canvas: Image.Image, plan: Layout, card: Card, colour: Colour) -> None:
    sprite, x, y = frame_round(plan, card, colour)
    sprite.paste(canvas, x, y)

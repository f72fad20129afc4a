"""Draws a position as a picture."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import Image

from winery.engine.cards import DECK, KING, SHOWN_SUITS, Card
from winery.engine.history import History
from winery.engine.moves import CELLS, Move, Place
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.render.encoding.mosaic import Mosaic, split_background, tile
from winery.render.encoding.palette import CLOTH, GOLD, PALETTE, SHELF, SKY, Colour
from winery.render.encoding.png import Canvas
from winery.render.layout import HEIGHT, LABEL_TOP, PILE_TOP, SHELF_HEIGHT, SLOT_TOP, BoardLayout
from winery.render.sprites import table
from winery.render.sprites.arrows import draw_arrow
from winery.render.sprites.cards import Pack
from winery.render.sprites.drawing import PlacedSprite
from winery.render.sprites.piles import pile_tile
from winery.render.sprites.victory import celebration


@dataclass(frozen=True)
class Scene:
    """A position, together with everything that is highlighted in its picture."""

    position: Position
    moved: tuple[Move, ...] = ()
    """The moves of the last turn. Their cards are framed in gold unless there is `advice`."""
    left: Place | None = None
    """It has no effect, and is kept for programs that pass it."""
    four_colour: bool = False
    advice: Move | None = None
    """A move to point out. Its card is framed."""
    arrow: bool = False
    """Whether an arrow also shows where the card of `advice` goes."""
    played: bool = False
    """Whether `advice` is a past move of the player's, drawn in gold, rather than a blue hint."""
    marks_needed: bool = False
    """Whether to highlight the covered cards that the foundations take next."""
    keys: bool = False
    """It has no effect, and is kept for programs that pass it."""
    marked: tuple[Card, ...] = ()
    """Covered cards to highlight instead of those that the foundations take next."""

    @cached_property
    def pack(self) -> Pack:
        return Pack(self.four_colour, BoardLayout(self.position).card_width)

    @classmethod
    def of(
        cls,
        history: History,
        *,
        four_colour: bool = False,
        marks_needed: bool = False,
        keys: bool = False,
    ) -> "Scene":
        """Return the scene of a game's current position, with its last turn highlighted."""
        return cls(
            history.position,
            history.turns[-1] if history.turns else (),
            four_colour=four_colour,
            marks_needed=marks_needed,
            keys=keys,
        )


def draw_board(scene: Scene) -> bytes:
    """Return the scene as a PNG file."""
    return _draw(scene, BoardLayout(scene.position)).encode()


def compose(scene: Scene, least_height: int = HEIGHT) -> Image.Image:
    """Return the scene as a Pillow image that is at least `least_height` pixels high."""
    image = _draw(scene, BoardLayout(scene.position, least_height)).image.copy()
    image.putpalette(PALETTE)
    return image


def board_mosaic(scene: Scene, layout: BoardLayout) -> Mosaic:
    """Assemble the table and the cards, without the frames, arrow or celebration."""
    mosaic = Mosaic(_background(scene.position.rules, layout.height), layout.height)
    _lay_shelf(mosaic, layout, scene)
    if not scene.position.is_won:
        _lay_piles(mosaic, layout, scene)
    return mosaic


def card_frame(layout: BoardLayout, card: Card, colour: Colour) -> PlacedSprite:
    left, top, height = layout.box(layout.position.place_of(card), card)
    sprite = table.frame(layout.card_width, height, colour)
    return PlacedSprite(sprite, left - table.FRAME, top - table.FRAME)


def _draw(scene: Scene, layout: BoardLayout) -> Canvas:
    canvas = board_mosaic(scene, layout).canvas()
    if scene.position.is_won:
        celebration(scene.four_colour).paste(canvas.image, 0, SHELF_HEIGHT)
        return canvas
    if scene.advice is None:
        for move in scene.moved:
            card_frame(layout, move.card, GOLD).paste(canvas.image)
    else:
        (card, to), colour = scene.advice, GOLD if scene.played else SKY
        card_frame(layout, card, colour).paste(canvas.image)
        if scene.arrow:
            start = layout.foot(scene.position.place_of(card), card)
            draw_arrow(canvas.image, start, layout.foot(to, card), colour)
    return canvas


@lru_cache(maxsize=24)
def _background(rules: Rules, height: int) -> list[bytes]:
    """Return the parts of the picture that are the same on every board of a game."""
    image, layout = table.empty_table(height), BoardLayout(Position(rules, ((),) * rules.piles))
    start, end = layout.left(rules.cells), layout.left(layout.first_foundation)
    if start < end:
        table.title(rules.name, end - start).paste(image, start, SLOT_TOP)
    for slot in range(rules.piles):
        table.pile_number(slot + 1).paste(image, layout.left(slot) + layout.indent, LABEL_TOP)
    return split_background(image, [layout.left(column) for column in range(rules.piles + 1)])


def _lay_shelf(mosaic: Mosaic, layout: BoardLayout, scene: Scene) -> None:
    position, top, width = scene.position, SLOT_TOP, layout.column_width
    for place, card in zip(CELLS, position.cells, strict=False):
        mosaic.lay(place.slot, top, tile(table.cell(place.code, card, scene.pack), SHELF, width))
    for column, suit in enumerate(SHOWN_SUITS, layout.first_foundation):
        sprite = table.foundation(suit, position.foundations[suit], scene.pack)
        mosaic.lay(column, top, tile(sprite, SHELF, width))


def _lay_piles(mosaic: Mosaic, layout: BoardLayout, scene: Scene) -> None:
    position, width = scene.position, layout.column_width
    needed = scene.marked or (_next_cards_home(position) if scene.marks_needed else ())
    for slot, pile in enumerate(position.piles):
        if pile:
            marked = tuple(filter(pile.__contains__, needed)) if needed else ()
            rows = pile_tile(pile, scene.pack, width, *layout.spacing(len(pile)), marked)
        else:
            rows = tile(table.empty_pile(layout.card_width, position.rules.refills), CLOTH, width)
        mosaic.lay(slot, PILE_TOP, rows)


def _next_cards_home(position: Position) -> list[Card]:
    return [DECK[4 * rank + suit] for suit, rank in enumerate(position.foundations) if rank < KING]

"""Draws a position as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from winery.engine.cards import SHOWN_SUITS, UNSEEN, Card, rank_label
from winery.engine.history import History
from winery.engine.moves import DRAW, WASTE, Move, Zone
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.render import table
from winery.render.cards import Pack, pile_tile
from winery.render.layout import LABEL_TOP, PILE_TOP, SLOT_TOP, WASTE_COLUMN, BoardLayout, key_rows
from winery.render.mosaic import Canvas, Mosaic, PlacedSprite, split_background, tile
from winery.render.palette import CLOTH, GOLD, SHELF, SKY, Colour
from winery.render.table import arch, celebration, draw_arrow
from winery.words import tr


@dataclass(frozen=True)
class Scene:
    """A position, together with everything that is highlighted in its picture."""

    position: Position
    """Cards that the player has not seen are replaced by `UNSEEN`."""
    moved: tuple[Move, ...] = ()
    """The moves of the last turn. Their cards are framed in gold unless there is `advice`."""
    four_colour: bool = False
    advice: Move | None = None
    """A move to point out. Its card is framed."""
    arrow: bool = False
    """Whether an arrow also shows where the card of `advice` goes."""
    played: bool = False
    """Whether `advice` is a past move of the player's, drawn in gold, rather than a blue hint."""
    highlight_needed: bool = False
    """Whether to highlight the covered cards that the foundations take next."""
    highlighted: tuple[Card, ...] = ()
    """Covered cards to highlight instead of those that the foundations take next."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", self.position.seen)

    @cached_property
    def pack(self) -> Pack:
        return Pack(self.four_colour, BoardLayout(self.position).card_width)

    @classmethod
    def of(
        cls, history: History, *, four_colour: bool = False, highlight_needed: bool = False
    ) -> "Scene":
        """Return the scene of a game's current position, with its last turn highlighted."""
        moved = history.turns[-1] if history.turns else ()
        return cls(history.position, moved, four_colour, highlight_needed=highlight_needed)


def draw_board(scene: Scene) -> bytes:
    """Return the scene as a PNG file."""
    return _draw(scene, BoardLayout(scene.position)).encode()


def draw_sprites_ahead() -> None:
    """Draw a win's largest sprites now, while the solver's worker holds no memory."""
    for four_colour in (False, True):
        arch(four_colour)


def board_mosaic(scene: Scene, layout: BoardLayout) -> Mosaic:
    """Assemble the table and the cards, without the frames, arrow or celebration."""
    background = _background(scene.position.rules, layout.height, _base_words(scene.position))
    mosaic = Mosaic(background, layout.height)
    _lay_shelf(mosaic, layout, scene)
    if not scene.position.is_won:
        _lay_piles(mosaic, layout, scene)
    return mosaic


def card_frame(layout: BoardLayout, card: Card, colour: Colour) -> PlacedSprite:
    """Frame a card, with its run if that moves as one, or for `UNSEEN` the stock."""
    place = WASTE if card == UNSEEN else layout.position.place_of(card)
    left, top, height = layout.box(place, card)
    sprite = table.frame(layout.card_width, height, colour)
    return PlacedSprite(sprite, left - table.FRAME, top - table.FRAME)


def _draw(scene: Scene, layout: BoardLayout) -> Canvas:
    canvas = board_mosaic(scene, layout).canvas()
    if scene.position.is_won:
        for part in celebration(scene.four_colour):
            part.paste(canvas.image)
        return canvas
    if scene.advice is None:
        for card in moved_cards(scene.position, scene.moved):
            card_frame(layout, card, GOLD).paste(canvas.image)
    else:
        (card, to), colour = scene.advice, GOLD if scene.played else SKY
        card_frame(layout, card, colour).paste(canvas.image)
        if scene.arrow and scene.advice != DRAW:
            start = layout.foot(scene.position.place_of(card), card)
            draw_arrow(canvas.image, start, layout.foot(to, card), colour)
    return canvas


def moved_cards(after: Position, moves: Sequence[Move]) -> Sequence[Card]:
    """Return the cards to frame. If the moves were only draws, that is the top of the waste."""
    cards = [move.card for move in moves if move != DRAW]
    return cards or (after.waste[-1:] if moves else ())


def _base_words(position: Position) -> str:
    if not position.rules.chooses_base:
        return ""
    if not position.has_base:
        # Translators: Drawn on the board, in little room.
        return tr("No base yet")
    # Translators: Drawn on the board, in little room. The rank is the one the foundations start at.
    return tr("Base {rank}", rank=rank_label(position.base))


@lru_cache(maxsize=24)
def _background(rules: Rules, height: int, subtitle: str) -> list[bytes]:
    """Return the parts of the picture that are the same on every board of a game."""
    image, layout = table.empty_table(height), BoardLayout(Position(rules, ((),) * rules.piles))
    start = layout.left(WASTE_COLUMN + 1 if rules.stock else rules.cells)
    end = layout.left(layout.first_foundation)
    if end - start > layout.column_width:  # One column is too narrow for a name.
        table.title(rules.name, end - start, subtitle).paste(image, start, SLOT_TOP)
    for row in key_rows(rules):
        if numbers := [place.slot + 1 for place in row if place.zone is Zone.PILE]:
            plate = table.number_plate(numbers, layout.card_width, layout.column_width)
            plate.paste(image, layout.left(numbers[0] - 1), LABEL_TOP)
    return split_background(image, [layout.left(column) for column in range(rules.piles + 1)])


def _lay_shelf(mosaic: Mosaic, layout: BoardLayout, scene: Scene) -> None:
    position, pack = scene.position, scene.pack
    slots = {at.slot: table.cell(at.code, card, pack) for at, card in position.cells_in_play}
    if position.rules.stock:
        slots[layout.column(WASTE, UNSEEN)] = table.stock(len(position.stock), pack.width)
        slots[WASTE_COLUMN] = table.waste(position.tops[WASTE], pack)
    base = position.base if position.has_base else None
    for column, suit in enumerate(SHOWN_SUITS, layout.first_foundation):
        card = position.foundation_top(suit)
        rank, outline = (card.rank, None) if card else (0, base)
        slots[column] = table.foundation(suit, rank, pack, outline)
    for column, sprite in slots.items():
        mosaic.lay(column, SLOT_TOP, tile(sprite, SHELF, layout.column_width))


def _lay_piles(mosaic: Mosaic, layout: BoardLayout, scene: Scene) -> None:
    position, width = scene.position, layout.column_width
    next_home = map(position.next_home, SHOWN_SUITS if scene.highlight_needed else ())
    needed = scene.highlighted or tuple(filter(None, next_home))
    for slot, pile in enumerate(position.piles):
        if pile:
            highlighted = tuple(filter(pile.__contains__, needed)) if needed else ()
            spacing = layout.spacing(len(pile), pile.count(UNSEEN))
            rows = pile_tile(pile, scene.pack, width, *spacing, highlighted)
        else:
            rules = position.rules
            space = table.empty_pile(layout.card_width, rules.refills, rules.refills_with_kings)
            rows = tile(space, CLOTH, width)
        mosaic.lay(slot, PILE_TOP, rows)

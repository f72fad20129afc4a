"""A position as part of a message: the picture, or the same thing in text."""

from collections.abc import Iterable
from functools import partial
from textwrap import TextWrapper

from winery.bot.display import markup
from winery.bot.display.screen import Part, Picture
from winery.data.playing.players import Player
from winery.engine import vocabulary
from winery.engine.cards import SHOWN_SUITS, Card
from winery.engine.moves import CELLS, WASTE
from winery.engine.notation.board_lines import CONTINUED
from winery.engine.notation.descriptions import describe_base, describe_position
from winery.render.board import Scene, draw_board, moved_cards
from winery.words import say

_WRAPPER = TextWrapper(26, subsequent_indent=f"  {CONTINUED} ")
"""A phone 360 px wide cuts off a longer line of a code block."""
_KINDS_DRAWN: set[tuple[str, bool]] = set()


def position_part(scene: Scene, player: Player, name: str) -> Part:
    text = partial(_text_board, scene)
    if player.text_only:
        return text()
    name += f"{'-4' * scene.four_colour}{'-m' * scene.marks_needed}.png"
    kind = scene.position.rules.id, scene.four_colour

    def draw() -> bytes:
        picture = draw_board(scene)
        _KINDS_DRAWN.add(kind)
        return picture

    alt = describe_position(scene.position)
    return Picture(name, draw, alt, text, first_of_its_kind=kind not in _KINDS_DRAWN)


def _text_board(scene: Scene) -> str:
    """Each pile is written across, since ten columns would not fit a phone."""
    position, moved = scene.position, moved_cards(scene.position, scene.moved)

    def cards(some: Iterable[Card | None]) -> str:
        return " ".join(f"[{card}]" if card in moved else str(card or "–") for card in some)

    homes = ((suit, position.foundation_top(suit)) for suit in SHOWN_SUITS)
    tops = (cards([top]) if top else f"–{suit.symbol}" for suit, top in homes)
    lines = [" ".join([say(vocabulary.HOME_LABEL), *tops])]
    lines += [f"{CELLS[i].code:>2}: {cards([card])}" for i, card in enumerate(position.cells)]
    if position.rules.chooses_base:
        lines.append(f"{say(vocabulary.BASE_LABEL)} {describe_base(position)}")
    if position.rules.stock:
        stock, waste = say(vocabulary.STOCK_LABEL), say(vocabulary.WASTE_LABEL)
        lines.append(f"{stock} {len(position.stock)}  {waste} {cards([position.tops[WASTE]])}")
    if not position.is_won:
        piles = enumerate(position.piles, 1)
        lines += [_WRAPPER.fill(f"{i:>2}: {cards(pile or [None])}") for i, pile in piles]
    return markup.block("\n".join(lines))

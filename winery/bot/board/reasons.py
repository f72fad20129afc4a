"""A move with its reason, as a hint and a review write it."""

from collections.abc import Sequence

from winery.bot.display import markup
from winery.engine.analysis.reasons import explain_move
from winery.engine.moves import Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.position import Position


def move_with_reason(position: Position, line: Sequence[Move]) -> str:
    """The line's first move. The reason comes from the moves that follow it."""
    sentence = markup.with_cards(explain_move(position, line, "{move}"))
    return sentence.replace("{move}", markup.cards(describe_move(position, line[0])))

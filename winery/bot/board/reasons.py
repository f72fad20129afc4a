"""A move with its reason, as a hint and a review write it."""

from collections.abc import Sequence

from winery.bot.display import markup
from winery.engine.analysis.reasons import explain_first_move
from winery.engine.moves import Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.position import Position


def move_with_reason(position: Position, line: Sequence[Move]) -> str:
    """The line's first move. The reason comes from the moves that follow it."""
    reason = markup.with_cards(explain_first_move(position, line))
    return f"{markup.cards(describe_move(position, line[0]))} {reason}"

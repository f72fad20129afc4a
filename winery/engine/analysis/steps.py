"""Divides moves into steps: a move that was chosen, with the safe cards that went home after it.

Draws that follow each other are one step.
"""

from collections.abc import Iterable

from winery.engine.autoplay import is_safe
from winery.engine.history import Turn
from winery.engine.moves import DRAW, HOME
from winery.engine.position import Position


def step_starts(position: Position, turns: Iterable[Turn]) -> list[int]:
    """Return how many moves come before each step, and last the number of all the moves."""
    starts, played, last = [], 0, None
    for turn in turns:
        for within, move in enumerate(turn):
            is_automatic = within and move.to == HOME and is_safe(position, move.card)
            if not (is_automatic or move == last == DRAW):
                starts.append(played)
            position, played, last = position.after((move,)), played + 1, move
    return [*starts, played]

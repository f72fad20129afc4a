"""Divides moves into steps: a move that was chosen, with the safe cards that went home after it."""

from collections.abc import Iterable

from winery.engine.autoplay import is_safe
from winery.engine.history import Turn
from winery.engine.moves import HOME
from winery.engine.position import Position


def step_starts(position: Position, turns: Iterable[Turn]) -> list[int]:
    """Return how many moves come before each step, and last the number of all the moves."""
    starts, played = [], 0
    for turn in turns:
        for within, move in enumerate(turn):
            if not (within and move.to == HOME and is_safe(position, move.card)):
                starts.append(played)
            position, played = position.after((move,)), played + 1
    return [*starts, played]

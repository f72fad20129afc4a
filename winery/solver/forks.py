"""Finds the position in which a game was lost, and judges every move in it."""

from bisect import bisect_left
from collections.abc import Callable

from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.taps import choices_at
from winery.solver.answers import Fork, Verdict
from winery.solver.placements import Supports, supports_of


class _Undecided(Exception):
    """A search reached its limit."""


def locate_fork(history: History, judge: Callable[[Position], Verdict]) -> Fork | None:
    """None if no move lost the game, if any verdict is unknown, or if no single tap saves it.

    A choice that depends on unseen cards, or that comes before the base is chosen, is no puzzle.
    """
    verdicts: dict[Supports, Verdict] = {}

    def is_lost(position: Position) -> bool:
        if (key := supports_of(position)) not in verdicts:
            verdicts[key] = judge(position)
        if verdicts[key] is Verdict.UNKNOWN:
            raise _Undecided
        return verdicts[key] is Verdict.LOST

    try:
        return _fork(history, is_lost)
    except _Undecided:
        return None


def _fork(history: History, is_lost: Callable[[Position], bool]) -> Fork | None:
    start, moves = history.start, history.moves
    if not start.rules.is_open or not is_lost(history.position) or is_lost(start):
        return None
    at = bisect_left(range(len(moves)), True, key=lambda n: is_lost(start.after(moves[: n + 1])))
    position = start.after(moves[:at])
    if not position.has_base:
        return None
    losing = tuple(move for move in position.legal_moves() if is_lost(position.play(move)))
    taps = (move for place in position.places for move in choices_at(position, place)[:1])
    answer = next((move for move in taps if move not in losing), None)
    return Fork(position, moves[at], answer, losing) if answer else None

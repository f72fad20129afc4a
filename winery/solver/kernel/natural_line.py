"""A win that a person would play, in a game with face-down cards."""

from itertools import accumulate

from winery.engine.autoplay import safe_moves
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.taps import choices_at
from winery.solver.answers import Verdict
from winery.solver.kernel.solving import solve, verdict

_BUDGET = 20_000


def natural_line(position: Position, win: tuple[Move, ...]) -> tuple[Move, ...]:
    """Turn a card up with one tap whenever that still wins, and otherwise follow the search."""
    line = tuple(safe_moves(position))
    position, win = position.after(line), win[len(line) :]
    while position.face_down:
        if moves := _one_tap_that_turns_up(position):
            win = solve(position.after(moves), _BUDGET).line
        else:
            later = accumulate(([move] for move in win), Position.after, initial=position)
            count = next(n for n, one in enumerate(later) if one.face_down != position.face_down)
            count += len(safe_moves(position.after(win[:count])))
            moves, win = win[:count], win[count:]
        position, line = position.after(moves), line + moves
    return line + win


def _one_tap_that_turns_up(position: Position) -> tuple[Move, ...]:
    for place in reversed(position.places):
        for move in choices_at(position, place)[:1]:
            turns_up = (after := position.after([move])).face_down != position.face_down
            if turns_up and verdict(after, _BUDGET) is Verdict.WINNABLE:
                return move, *safe_moves(after)
    return ()

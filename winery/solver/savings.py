"""Checks a review's estimates with the proof search."""

from collections.abc import Callable

from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.solver.answers import Detour, Moment, Solution

Prove = Callable[[Position, tuple[Move, ...]], Solution]
"""Given a position and a win from it, it returns the shortest win if it can prove that."""

_MOST_CHECKED, _MOST_KEPT = 6, 3


def check_costliest(history: History, detours: list[Detour], prove: Prove) -> list[Moment]:
    """The costliest detours that the proof does not clear, in the order played.

    Earlier positions are harder to prove, so it works backwards until a proof reaches its limit.
    """
    by_move = {sum(map(len, history.turns[: one.turn])) + one.within: one for one in detours}
    costliest = sorted(by_move, key=lambda at: -by_move[at].extra)[:_MOST_CHECKED]
    moments, can_prove = [], True
    for at in sorted(costliest, reverse=True):
        proved = _proved(history, by_move, at, prove) if can_prove else None
        can_prove = proved is not None
        moments.append(proved or Moment(at, by_move[at].line))

    def weight(moment: Moment) -> float:
        """An estimate that is not proved is often too high, so it counts half."""
        return by_move[moment.at].extra / 2 if moment.saving is None else moment.saving

    kept = sorted(filter(weight, reversed(moments)), key=weight, reverse=True)[:_MOST_KEPT]
    return sorted(kept, key=lambda moment: moment.at)


def _proved(history: History, detours: dict[int, Detour], at: int, prove: Prove) -> Moment | None:
    """The move's true cost, which may be 0. None if either proof reaches its limit."""
    moves = history.moves
    position = history.start.after(moves[:at])
    following = min((later for later in detours if later > at), default=len(moves))
    rest = moves[at + 1 : following] + (detours[following].line if following in detours else ())
    after = prove(position.play(moves[at]), rest)
    if after.proved_shortest and (before := prove(position, detours[at].line)).proved_shortest:
        return Moment(at, before.line, 1 + len(after.line) - len(before.line))
    return None

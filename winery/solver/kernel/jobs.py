"""The questions that the worker answers, by name."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.answers import Detour, Difficulty, Slip, Solution, Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel.searcher import Searcher
from winery.solver.kernel.solving import decide, effort, shorten, shortest, solve, verdict_of

_HINT_WIDTH = 2500
_REVIEW_WIDTH = 600
_MOST_CHECKPOINTS = 80
DEALING_BUDGET = 100_000


def appraise(position: Position) -> Solution:
    """A deal's verdict, par and difficulty."""
    solution = shortest(position)
    if solution.verdict is not Verdict.WINNABLE:
        return solution
    return replace(solution, difficulty=calibration(position.rules).grade(effort(position)))


def find_deal(rules: Rules, difficulty: Difficulty, seed: str) -> tuple[int, Solution]:
    """The first winnable deal of this difficulty in the order that the seed gives."""
    random = Random(seed)
    while True:
        position = deal(rules, number := random.randint(1, LAST_DEAL))
        winnable = decide(Searcher(position), DEALING_BUDGET) >= 0
        if winnable and calibration(rules).grade(effort(position)) is difficulty:
            return number, appraise(position)


def advise(position: Position) -> Solution:
    return shortest(position, _HINT_WIDTH)


def find_slip(history: History) -> Slip:
    """For a line that ends lost. No move makes a lost position winnable, so bisection works."""
    positions = history.positions()
    good, bad, exact = -1, len(positions) - 1, True
    while bad - good > 1:
        middle = (good + bad) // 2
        verdict = verdict_of(decide(Searcher(positions[middle])))
        if verdict is Verdict.WINNABLE:
            good = middle
        else:
            bad, exact = middle, verdict is Verdict.LOST
    return Slip(good, exact, advise(positions[good]).line) if good >= 0 else Slip(None, exact)


def find_detours(history: History, par: tuple[Move, ...]) -> list[Detour]:
    """For a win: work back from its end, noting each turn from before which a shorter is found."""
    positions, turns = history.positions(), history.turns
    stride = len(turns) // _MOST_CHECKPOINTS + 1
    detours: list[Detour] = []
    known: tuple[Move, ...] = ()
    for turn in reversed(range(len(turns))):
        played = known = turns[turn] + known
        if turn % stride == 0:
            best = Solution(
                Verdict.WINNABLE, min(known, par or known, key=len) if turn == 0 else known
            )
            known = shorten(Searcher(positions[turn]), best, _REVIEW_WIDTH).line
        if len(known) < len(played):
            better = next(
                ours for ours, theirs in zip(known, played, strict=False) if ours != theirs
            )
            detours.append(Detour(turn, len(played) - len(known), better))
    return detours[::-1]


JOBS: dict[str, Callable[..., object]] = {
    job.__name__: job
    for job in (solve, shortest, appraise, find_deal, advise, find_slip, find_detours)
}

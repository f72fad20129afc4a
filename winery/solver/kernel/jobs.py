"""The jobs that the worker process can run. `JOBS` has them by name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from random import Random

from numba.core.event import install_recorder

from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import GAMES, KLONDIKE, WINERY, Rules
from winery.solver.answers import Detour, Difficulty, Fork, Moment, Slip, Solution, Verdict
from winery.solver.kernel import grading
from winery.solver.kernel.easier_game import is_lost_without_suits
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.made_deals import make_deal
from winery.solver.kernel.proof import Prover
from winery.solver.kernel.puzzles import find_puzzle
from winery.solver.kernel.ranges import decide_deals
from winery.solver.kernel.shortening import prove_shortest, shorten_for_every_base, shortest
from winery.solver.kernel.solving import solve, verdict
from winery.solver.review import check_costliest, locate_detours, locate_fork, locate_slip

_HINT_WIDTH = 2500
_REVIEW_WIDTH = 600
_REVIEW_BUDGET = 5000
_VERY_LONG_WIN = 130
_SAVING_BUDGET = 300_000
_SHORT_BUDGET = 100_000
DAILY_BUDGET = 750_000


def appraise(position: Position) -> Solution:
    """Return a deal's verdict, par and difficulty."""
    solution = shortest(position)
    if solution.verdict is not Verdict.WINNABLE:
        return solution
    return replace(solution, difficulty=grading.grade(position))


def find_deal(rules: Rules, difficulty: Difficulty, seed: str) -> tuple[int, Solution]:
    """Return the first winnable deal of this difficulty in the order that the seed gives."""
    number, position, _ = next(_deals(rules, difficulty, seed))
    return number, replace(shortest(position), difficulty=difficulty)


def find_daily(rules: Rules, difficulty: Difficulty, seed: str) -> tuple[int, Solution]:
    """Return the seed's first deal of this difficulty whose par can be proved.

    Every search here has a fixed budget that the smallest host can hold, so all hosts agree.
    """
    pars = (
        (number, prove_shortest(position, win, DAILY_BUDGET))
        for number, position, win in _deals(rules, difficulty, seed)
    )
    return next((number, par) for number, par in pars if par.proved_shortest)


def _deals(
    rules: Rules, difficulty: Difficulty, seed: str
) -> Iterator[tuple[int, Position, Solution]]:
    """Yield the number, cards and a win of each winnable deal of this difficulty."""
    random = Random(seed)
    while True:
        position = deal(rules, number := random.randint(1, LAST_DEAL))
        if not grading.suits_numbered_levels(position):
            continue
        if difficulty is Difficulty.EASY and not grading.survives_openings(position):
            continue  # Trying the openings is quicker than grading.
        if grading.grade(position) is difficulty:
            win = solve(position, grading.DEALING_BUDGET)
            yield number, position, replace(win, difficulty=difficulty)


def advise(position: Position) -> Solution:
    """Return the verdict, with a short win to give hints from."""
    return shortest(position, _HINT_WIDTH)


def find_slip(history: History) -> Slip:
    """Return the move that lost a game."""
    return locate_slip(history, _verdict, advise, lambda one: verdict(one, _SHORT_BUDGET))


_verdict = lru_cache(maxsize=100)(verdict)
"""A hint, the coach and a review often ask about the same losing move."""


def find_detours(history: History, par: tuple[Move, ...]) -> list[Detour]:
    """Return the moves that lengthened a win, in the order played."""
    return locate_detours(history, par, _improve)


def find_costliest(history: History, par: tuple[Move, ...]) -> list[Moment]:
    """Return the few moves that lengthened a win most, each checked by the proof search."""
    if not history.start.rules.is_open:
        return []  # No move is to blame for what its player could not see.
    return check_costliest(history, find_detours(history, par), _prove)


def find_fork(history: History) -> Fork | None:
    """Return the choice that lost a game, if short searches can show that one did."""
    return locate_fork(history, lambda one: verdict(one, _SHORT_BUDGET))


def _prove(position: Position, line: tuple[Move, ...]) -> Solution:
    win = Solution(Verdict.WINNABLE, line)
    return prove_shortest(position, win, _SAVING_BUDGET) if position.has_base else win


def _improve(position: Position, line: tuple[Move, ...]) -> tuple[Move, ...]:
    best = shorten_for_every_base(position, Solution(Verdict.WINNABLE, line), _REVIEW_WIDTH).line
    if len(best) > _VERY_LONG_WIN:  # A narrow beam can miss every win.
        return min(best, solve(position, _REVIEW_BUDGET).line or best, key=len)
    return best


_EXTENDED = GAMES["chessboard"]
_PARTS: dict[str, Callable[[], object]] = {
    "search": lambda: solve(deal(WINERY, 1)),
    "proof": lambda: Prover(deal(WINERY, 1)).find_shorter(100, 1000),
    "casual": lambda: grading.survives_openings(deal(WINERY, 1)),
    "puzzles": lambda: find_puzzle(WINERY, 3, ""),
    "easier game": lambda: is_lost_without_suits(EncodedPosition(deal(GAMES["citadel"], 1)), 1000),
    "runs search": lambda: solve(deal(KLONDIKE, 1)),
    "extended search": lambda: solve(deal(_EXTENDED, 1)),
    "extended casual": lambda: grading.effort(deal(KLONDIKE, 1)),
    "extended puzzles": lambda: find_puzzle(_EXTENDED, 3, ""),
}
"""Small tasks, each of which makes Numba compile one part of the kernel."""


def compile_part(name: str) -> bool:
    """Return whether the part was already in the cache."""
    with install_recorder("numba:compile") as compilations:
        _PARTS[name]()
    return not compilations.buffer


_VERDICTS = solve, decide_deals, shortest, appraise, advise
_CARDS = find_deal, find_daily, make_deal, find_puzzle
_REVIEWS = find_slip, find_costliest, find_fork
JOBS: dict[str, Callable[..., object]] = {
    job.__name__: job for job in (*_VERDICTS, *_CARDS, *_REVIEWS, compile_part)
}

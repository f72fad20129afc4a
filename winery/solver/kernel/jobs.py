"""The jobs that the worker process can run. `JOBS` has them by name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from statistics import fmean

from numba.core.event import install_recorder

from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import GAMES, KLONDIKE, WINERY, Rules
from winery.solver.answers import Detour, Difficulty, Fork, Moment, Slip, Solution, Verdict
from winery.solver.calibration import calibration
from winery.solver.forks import locate_fork
from winery.solver.kernel.casual.simulator import SELECTORS, Simulator
from winery.solver.kernel.dealing.effort import effort
from winery.solver.kernel.dealing.levels import GENTLE_LEVEL, make_at_level
from winery.solver.kernel.dealing.openings import survives_openings
from winery.solver.kernel.proof.prover import Prover
from winery.solver.kernel.puzzles.selection import find_puzzle
from winery.solver.kernel.ranges import decide_deals, solve_deals
from winery.solver.kernel.shortening import prove_shortest, shorten_for_every_base, shortest
from winery.solver.kernel.solving import solve, verdict
from winery.solver.review import locate_detours, locate_slip
from winery.solver.rule_kinds import is_plain
from winery.solver.savings import check_costliest

_HINT_WIDTH = 2500
_REVIEW_WIDTH = 600
_REVIEW_BUDGET = 5000
_VERY_LONG_WIN = 130
_SAVING_BUDGET = 300_000
_FORK_BUDGET = 100_000
_MOST_CASUAL_WINS = 0.12
DEALING_BUDGET = 100_000
DAILY_BUDGET = 750_000


def appraise(position: Position) -> Solution:
    """A deal's verdict, par and difficulty."""
    solution = shortest(position)
    if solution.verdict is not Verdict.WINNABLE:
        return solution
    return replace(solution, difficulty=grade(position))


def grade(position: Position) -> Difficulty:
    """A winnable deal's quartile by effort, except that it is not easy if its openings lose."""
    by_effort = calibration(position.rules).grade(effort(position))
    if by_effort is Difficulty.EASY and not survives_openings(position):
        return Difficulty.MEDIUM
    return by_effort


def find_deal(rules: Rules, difficulty: Difficulty, seed: str) -> tuple[int, Solution]:
    """The first winnable deal of this difficulty in the order that the seed gives."""
    number, position, _ = next(_deals(rules, difficulty, seed))
    return number, replace(shortest(position), difficulty=difficulty)


def find_daily(rules: Rules, difficulty: Difficulty, seed: str) -> tuple[int, Solution]:
    """Like `find_deal`, but it skips any deal whose par cannot be proved.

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
    """An endless series of winnable deals of this difficulty: the number, cards and a win."""
    random = Random(seed)
    while True:
        position = deal(rules, number := random.randint(1, LAST_DEAL))
        winnable = suits_numbered_levels(position)
        if not winnable or (difficulty is Difficulty.EASY and not survives_openings(position)):
            continue  # Trying the openings is quicker than grading.
        if grade(position) is difficulty:
            yield number, position, replace(solve(position, DEALING_BUDGET), difficulty=difficulty)


def suits_numbered_levels(position: Position) -> bool:
    """Whether a short search wins it. In some games most shuffles are also too easy for level 7."""
    if not is_plain(position.rules):
        simulator = Simulator(position, Random(0))
        if fmean(simulator.results(one, 25).won for one in SELECTORS) > _MOST_CASUAL_WINS:
            return False
    return verdict(position, DEALING_BUDGET) is Verdict.WINNABLE


def make_deal(rules: Rules, level: int, seed: str) -> tuple[Position, Solution]:
    """A deal of one of the levels 1 to 6, and its proved par. It is not a numbered deal."""
    return make_at_level(rules, level, Random(seed))


def find_gentle(rules: Rules, seed: str) -> tuple[Position, Solution]:
    return make_deal(rules, GENTLE_LEVEL, seed)


def advise(position: Position) -> Solution:
    """The verdict, with a short win to give hints from."""
    return shortest(position, _HINT_WIDTH)


def find_slip(history: History) -> Slip:
    """For a lost game: the move that lost it."""
    return locate_slip(history, verdict, advise)


def find_detours(history: History, par: tuple[Move, ...]) -> list[Detour]:
    """For a win: the moves that lengthened it, in the order played."""
    return locate_detours(history, par, _improve)


def find_costliest(history: History, par: tuple[Move, ...]) -> list[Moment]:
    """For a win: the few moves that lengthened it most, each checked by the proof search."""
    if not history.start.rules.is_open:
        return []  # No move is to blame for what its player could not see.
    return check_costliest(history, find_detours(history, par), _prove)


def find_fork(history: History) -> Fork | None:
    """For a game that may be lost: the choice that lost it. Every search here is short."""
    return locate_fork(history, lambda one: verdict(one, _FORK_BUDGET))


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
    "casual": lambda: survives_openings(deal(WINERY, 1)),
    "puzzles": lambda: find_puzzle(WINERY, 3, ""),
    "runs search": lambda: solve(deal(KLONDIKE, 1)),
    "extended search": lambda: solve(deal(_EXTENDED, 1)),
    "extended casual": lambda: effort(deal(KLONDIKE, 1)),
    "extended puzzles": lambda: find_puzzle(_EXTENDED, 3, ""),
}
"""Small tasks, each of which makes Numba compile one part of the kernel."""


def compile_part(name: str) -> bool:
    """Return whether the part was already in the cache."""
    with install_recorder("numba:compile") as compilations:
        _PARTS[name]()
    return not compilations.buffer


JOBS: dict[str, Callable[..., object]] = {
    job.__name__: job
    for job in (
        solve,
        solve_deals,
        decide_deals,
        shortest,
        appraise,
        find_deal,
        find_daily,
        make_deal,
        find_gentle,
        find_puzzle,
        advise,
        find_slip,
        find_detours,
        find_costliest,
        find_fork,
        compile_part,
    )
}

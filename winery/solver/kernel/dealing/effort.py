"""How hard a winnable deal is, as a number that `Calibration.grade` turns into a grade."""

from random import Random
from statistics import fmean, geometric_mean

from winery.engine.cards import DECK
from winery.engine.position import Position
from winery.solver.kernel.casual.simulator import SELECTORS, Simulator
from winery.solver.kernel.search import strategies
from winery.solver.kernel.search.best_first import Limits
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.solving import search_for_win

_EFFORT_GAMES = 16
_BASE_BUDGET = 50_000


def effort(position: Position) -> float:
    """The geometric mean of the wrong turns that a short-sighted search takes before it wins.

    A search would know the unseen cards. So with any, it is how many casual players leave in play.
    """
    if not position.rules.is_open:
        simulator = Simulator(position, Random(0))
        return len(DECK) * (1 - fmean(simulator.results(one, 100).home for one in SELECTORS))
    if not position.has_base:
        position = search_for_win(position, _BASE_BUDGET).searcher.position
    searcher = Searcher(position)
    limits = (Limits(50_000, seed=seed << 52) for seed in range(_EFFORT_GAMES))
    return geometric_mean(
        1 + searcher.wrong_turns(searcher.run(strategies.SHORT_SIGHTED, limit)) for limit in limits
    )

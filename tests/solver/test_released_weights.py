from importlib import import_module

import pytest

from winery.engine.deals import deal
from winery.engine.rules import WINERY
from winery.solver.kernel.search.best_first import MAX_COST, Limits
from winery.solver.kernel.search.heuristic import Weights
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.solving import decide, solve

pytestmark = pytest.mark.filterwarnings("ignore:winery.* has moved:DeprecationWarning")


def released(module):
    return import_module(f"winery.solver.kernel.{module}")


def test_weights_under_their_released_names_make_the_same_search():
    position, limits = deal(WINERY, 1), Limits(20_000)
    then, now = released("searcher").Searcher(position), Searcher(position)
    old = released("estimate").Weights(not_home=50, over_needed=9, uneven=7, rut=30, haste=11)
    new = Weights(not_home=50, over_needed=9, home_early=7, similar_seen=30, follow_gain=11)
    assert then.line(then.run(old, limits)) == now.line(now.run(new, limits))
    assert then.line(decide(then)) == solve(position).line


def test_the_released_strategies_give_weights_that_the_released_searcher_runs():
    strategies, searcher = released("strategies"), released("searcher").Searcher(deal(WINERY, 1))
    weights, limits = strategies.attempts(WINERY, 10_000)[0]
    assert weights.rut > strategies.SHORT_SIGHTED.rut == 0
    assert searcher.line(searcher.run(weights, limits)) == solve(searcher.position).line
    weights, positions, width = strategies.shortenings(WINERY.building, 300)[-1]
    assert searcher.run(weights, Limits(positions, MAX_COST, width)) >= 0

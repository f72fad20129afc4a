"""Finds the weights in winery/solver/kernel/strategies.py, by the cross-entropy method.

python -m benchmarks.tune quick GAME    one set, then others for the deals that it misses
python -m benchmarks.tune short GAME    the set that makes a narrow beam's wins shortest

It uses deals from 1,000,001 up; every reported figure uses deals below that.
"""

import sys
from collections.abc import Callable
from itertools import count, islice

import numpy as np

from winery.engine.deals import deal
from winery.engine.rules import Rules, find_rules
from winery.solver.kernel.estimate import Weights
from winery.solver.kernel.search import COSTLIEST, GAVE_UP, Limits
from winery.solver.kernel.searcher import Searcher

FIRST_DEAL = 1_000_001
START = Weights(16, 8, 12, 2, 2, 8, 2, 16, 2, 16, 12, 4, 4, 4, 2, 2)
RANDOM = np.random.default_rng(1)


def tune(deals: list[Searcher], sample: int, loss: Callable[[Searcher, Weights], float]) -> Weights:
    def weights(values: np.ndarray) -> Weights:
        return Weights(*(max(0, round(value)) for value in values))

    mean = np.array(START[:-1], float)
    spread = mean / 2 + 3
    for _ in range(20):
        batch = [deals[index] for index in RANDOM.permutation(len(deals))[:sample]]
        tries = RANDOM.normal(mean, spread, (32, len(mean)))
        losses = [np.mean([loss(one, w) for one in batch]) for w in map(weights, tries)]
        elite = tries[np.argsort(losses)[:8]]
        spread = 0.75 * spread + 0.25 * np.sqrt(((elite - mean) ** 2).mean(axis=0))
        mean = elite.mean(axis=0)
    print(f"{tuple(weights(mean))}  # loss {np.median(losses):.2f}", flush=True)
    return weights(mean)


def winnable(rules: Rules, how_many: int) -> list[Searcher]:
    """Deals that a short search does not prove lost."""
    deals = (Searcher(deal(rules, number)) for number in count(FIRST_DEAL))
    kept = (
        one for one in deals if one.run(START, Limits(20_000)) >= 0 or one.positions_seen > 19_000
    )
    return list(islice(kept, how_many))


def quick(rules: Rules) -> None:
    def loss(one: Searcher, weights: Weights) -> float:
        gave_up = one.run(weights, Limits(budget)) == GAVE_UP
        return one.positions_seen * (1 + gave_up)

    budget = 2000 if rules.cells else 5000
    deals = winnable(rules, 20_000 if rules.cells else 800)
    first = tune(deals, (1_500_000 if rules.cells else 600_000) // budget, loss)
    missed = [one for one in deals if one.run(first, Limits(budget)) == GAVE_UP][:1200]
    draws = RANDOM.lognormal(0, 0.8, (200, len(START))) * (RANDOM.random((200, len(START))) < 0.8)
    rivals = [Weights(*map(round, (draw * np.add(first, 3))[:-1])) for draw in draws]
    solved = {w: {one for one in missed if one.run(w, Limits(budget)) != GAVE_UP} for w in rivals}
    left = set(missed)
    for _ in range(7):
        best = max(solved, key=lambda weights: len(solved[weights] & left))
        left -= solved[best]
        print(f"{tuple(best)}  # leaves {len(left)} of {len(missed)}", flush=True)


def short(rules: Rules) -> None:
    def loss(one: Searcher, weights: Weights) -> float:
        won = one.run(weights._replace(move=0), Limits(1_000_000, COSTLIEST, width=100))
        return min(one.cost(won), 70) if won >= 0 else 70

    tune(winnable(rules, 2000), 100, loss)


if __name__ == "__main__":
    {"quick": quick, "short": short}[sys.argv[1]](find_rules(sys.argv[2]))

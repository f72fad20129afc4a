"""Finds the weights in winery/solver/kernel/attempts.py and strategies.py.

python -m benchmarks.tune quick GAME    the attempts at a verdict, in order
python -m benchmarks.tune short GAME    the set that makes a narrow beam's wins shortest

It uses deals from 1,000,001 up; every reported figure uses deals below that.
"""

import sys
from collections.abc import Callable

import numpy as np

from winery.engine.deals import deal
from winery.engine.rules import Rules, find_rules
from winery.solver.kernel.estimate import Weights
from winery.solver.kernel.search import COSTLIEST, GAVE_UP, Limits
from winery.solver.kernel.searcher import Searcher

FIRST_DEAL = 1_000_001
START = Weights(80, 8, 16, 50, 4, 50, 60, 50, 10, 30, 40, 40, 8, 50, 6, 20, 60, 30, 25, 12)
RANDOM = np.random.default_rng(1)
EFFORT = 400_000_000
"""About how many positions to spend on choosing the attempts of one length."""


def tune(deals: list[Searcher], sample: int, loss: Callable[[Searcher, Weights], float]) -> Weights:
    """By the cross-entropy method."""

    def weights(values: np.ndarray) -> Weights:
        return Weights(*(max(0, round(value)) for value in values))

    mean = np.array(START[:-1], float)
    spread = mean / 2 + 5
    for _ in range(25):
        batch = [deals[index] for index in RANDOM.permutation(len(deals))[:sample]]
        steps = RANDOM.normal(0, spread, (16, len(mean)))
        tries = np.vstack([mean + steps, mean - steps])
        losses = [np.mean([loss(one, w) for one in batch]) for w in map(weights, tries)]
        elite = tries[np.argsort(losses)[:8]]
        spread = 0.85 * spread + 0.15 * np.sqrt(((elite - mean) ** 2).mean(axis=0))
        mean = elite.mean(axis=0).clip(0)
    return weights(mean)


def tuning_deals(rules: Rules, how_many: int) -> list[Searcher]:
    return [Searcher(deal(rules, FIRST_DEAL + number)) for number in range(how_many)]


def quick(rules: Rules) -> None:
    """One tuned set, then in turn the variation of it that settles most of what is left."""

    def loss(one: Searcher, weights: Weights) -> float:
        gave_up = one.run(weights, Limits(rounds[0][0])) == GAVE_UP
        return one.positions_seen * (1 + 2 * gave_up)

    def unsettled(deals: list[Searcher], weights: Weights, budget: int) -> list[Searcher]:
        return [one for one in deals if one.run(weights, Limits(budget)) == GAVE_UP]

    def choose(weights: Weights, budget: int) -> list[Searcher]:
        rest = unsettled(left, weights, budget)
        print(f"({budget:_}, {weights[:-1]}),  # leaves {len(rest)}", flush=True)
        return rest

    if rules.cells:
        left, rounds = tuning_deals(rules, 150_000), ((1500, 6), (8000, 5), (60_000, 3))
    else:
        left, rounds = tuning_deals(rules, 2500), ((5000, 5), (40_000, 5), (300_000, 4))
    first = tune(left, 2_000_000 // rounds[0][0], loss)
    left = choose(first, rounds[0][0])
    for budget, sets in rounds:
        sample = left[: max(EFFORT // budget // 120, 50)]
        shape = EFFORT // budget // max(len(sample), 50), len(START) - 1
        draws = RANDOM.lognormal(0, 0.7, shape) * (RANDOM.random(shape) < 0.88)
        rivals = [Weights(*map(round, draw * np.add(first[:-1], 4))) for draw in draws]
        misses = {w: set(unsettled(sample, w, budget)) for w in (first, *rivals)}
        for _ in range(sets):
            open_ones = set(left)
            best = min(misses, key=lambda w: len(misses[w] & open_ones))
            if len(misses[best] & open_ones) < len(open_ones.intersection(sample)):
                left = choose(best, budget)


def short(rules: Rules) -> None:
    def loss(one: Searcher, weights: Weights) -> float:
        won = one.run(for_beam(weights), Limits(1_000_000, COSTLIEST, width=100))
        return min(one.cost(won), 70) if won >= 0 else 70

    def for_beam(weights: Weights) -> Weights:
        return weights._replace(move=0, haste=0)

    deals = [one for one in tuning_deals(rules, 2000) if one.run(START, Limits(20_000)) >= 0]
    print(f"Weights{for_beam(tune(deals, 100, loss))[:-2]}")


if __name__ == "__main__":
    {"quick": quick, "short": short}[sys.argv[1]](find_rules(sys.argv[2]))

"""Finds a game's weights, and writes them to winery/solver/weights/GAME.json.

python -m scripts.tune quick GAME [SHARE]    the attempts at a verdict, in order
python -m scripts.tune hasty GAME [SHARE]    those that a range of deals gets first
python -m scripts.tune short GAME [SHARE]    the set that makes a narrow beam's wins shortest

SHARE scales the time spent; 1 is several minutes. It uses deals 1,000,001 to 1,150,000, and no
reported figure does. `solving.tuned_on` says which games use which file.
New `quick` or `short` weights change the puzzles and lines that a seed gives; `hasty` ones do not.
"""

import json
import sys
from collections.abc import Callable, Iterator

import numpy as np

from winery.engine.deals import deal
from winery.engine.rules import Rules, find_rules
from winery.solver.kernel.best_first import MAX_COST, Limits, Searcher, Weights
from winery.solver.kernel.memory import shared_memory
from winery.solver.kernel.nodes import COST, GAVE_UP, STOP
from winery.solver.kernel.solving import WEIGHTS_FOLDER, Attempt, TunedWeights, read_tuned, tuned_on

FIRST_DEAL = 1_000_001
RANDOM = np.random.default_rng(1)
EFFORT = 400_000_000
"""About how many positions to spend on choosing the attempts of one length."""


def tune(
    start: Weights, deals: list[Searcher], sample: int, loss: Callable[[Searcher, Weights], float]
) -> Weights:
    """By the cross-entropy method."""

    def weights(values: np.ndarray) -> Weights:
        return Weights(*(max(0, round(value)) for value in values))

    mean = np.array(start[:-1], float)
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


def quick(rules: Rules, share: float) -> Iterator[Attempt]:
    """One tuned set, then in turn the variation of it that settles most of what is left."""

    def loss(one: Searcher, weights: Weights) -> float:
        gave_up = one.run(weights, Limits(rounds[0][0])) == GAVE_UP
        return one.positions_seen * (1 + gave_up)

    def unsettled(deals: list[Searcher], weights: Weights, budget: int) -> list[Searcher]:
        return [one for one in deals if one.run(weights, Limits(budget)) == GAVE_UP]

    def choose(weights: Weights, budget: int) -> Attempt:
        left[:] = unsettled(left, weights, budget)
        print(f"an attempt of {budget:,} positions leaves {len(left):,} deals", flush=True)
        return Attempt(budget, weights)

    if rules.cells:
        deals, rounds = 150_000, ((1000, 6), (8000, 5), (60_000, 3))
    else:
        deals, rounds = 2500, ((5000, 5), (40_000, 5), (300_000, 4))
    left, effort = tuning_deals(rules, int(deals * min(share, 1))), int(EFFORT * share)
    first = tune(usual(rules), left, int(2_000_000 * share) // rounds[0][0], loss)
    yield choose(first, rounds[0][0])
    for budget, sets in rounds:
        sample = left[: max(effort // budget // 120, 50)]
        shape = min(effort // budget // max(len(sample), 50), 200), len(first) - 1
        draws = RANDOM.lognormal(0, 0.7, shape) * (RANDOM.random(shape) < 0.88)
        rivals = [Weights(*map(round, draw * np.add(first[:-1], 4))) for draw in draws]
        misses = {w: set(unsettled(sample, w, budget)) for w in (first, *rivals)}
        for _ in range(sets):
            open_ones = set(left)
            best = min(misses, key=lambda w: len(misses[w] & open_ones))
            if len(misses[best] & open_ones) < len(open_ones.intersection(sample)):
                yield choose(best, budget)


def hasty(rules: Rules, share: float) -> Iterator[Attempt]:
    """The short attempts. Each of the shortest is tuned again on the deals that are left to it."""

    def loss(one: Searcher, weights: Weights) -> float:
        gave_up = one.run(weights, limits) == GAVE_UP
        return int(shared_memory().counters[:STOP].sum()) + 5 * limits.positions * gave_up

    left = tuning_deals(rules, int(150_000 * min(share, 1)))
    for positions, weights in read_tuned(rules.id).attempts:
        limits = Limits(positions, hasty=True)
        if positions <= 1000:
            weights = tune(weights, left, int(600 * share), loss)
        if positions <= 8000:
            left = [one for one in left if one.run(weights, limits) == GAVE_UP]
            print(f"an attempt of {positions:,} positions leaves {len(left):,} deals", flush=True)
            yield Attempt(positions, weights)


def usual(rules: Rules) -> Weights:
    """The first attempt's weights as they are now, which tuning starts from."""
    return read_tuned(tuned_on(rules)).attempts[0].weights


def short(rules: Rules, share: float) -> Weights:
    def loss(one: Searcher, weights: Weights) -> float:
        won = one.run(for_beam(weights), Limits(1_000_000, MAX_COST, width=100))
        return min(int(shared_memory().details[won, COST]), 70) if won >= 0 else 70

    def for_beam(weights: Weights) -> Weights:
        return weights._replace(move=0, follow_gain=0)

    deals = [one for one in tuning_deals(rules, 2000) if one.run(usual(rules), Limits(20_000)) >= 0]
    return for_beam(tune(read_tuned("winery").beam, deals, max(int(100 * share), 1), loss))


def as_json(tuned: TunedWeights) -> str:
    """A weight of 0 is left out."""

    def named(weights: Weights) -> dict[str, int]:
        return {name: value for name, value in weights._asdict().items() if value}

    def listed(attempts: tuple[Attempt, ...]) -> list[object]:
        return [{"positions": one.positions, "weights": named(one.weights)} for one in attempts]

    data = {"attempts": listed(tuned.attempts), "hasty": listed(tuned.hasty)}
    return json.dumps(data | {"beam": named(tuned.beam)}, indent=1) + "\n"


def main(part: str, game: str, share: str = "1") -> None:
    rules = find_rules(game)
    path = WEIGHTS_FOLDER / f"{rules.id}.json"
    tuned = read_tuned(rules.id) if path.exists() else TunedWeights()
    if part == "quick":
        tuned = tuned._replace(attempts=tuple(quick(rules, float(share))))
    elif part == "hasty":
        tuned = tuned._replace(hasty=tuple(hasty(rules, float(share))))
    elif part == "short":
        tuned = tuned._replace(beam=short(rules, float(share)))
    else:
        raise SystemExit(__doc__)
    path.write_text(as_json(tuned))
    print(f"wrote {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])

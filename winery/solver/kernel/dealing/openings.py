"""Whether a deal can still be won after the first moves that casual players are likely to make."""

from collections import Counter
from functools import cache
from random import Random

from winery.engine.position import Position
from winery.solver.answers import Verdict
from winery.solver.kernel.casual.simulator import SELECTORS, Simulator
from winery.solver.kernel.solving import verdict

OPENING_TAPS = 4
_GAMES = 32
_BUDGET = 20_000


def survives_openings(position: Position) -> bool:
    """Whether a win is found after each model's commonest opening, and after 90% of the openings
    when each is cut one tap short. Requiring all would leave Fortress with almost no easy deals.
    """
    simulator = Simulator(position, Random(0))

    @cache
    def is_winnable(taps: tuple[int, ...]) -> bool:
        return verdict(simulator.replay(taps).position, _BUDGET) is Verdict.WINNABLE

    shorter = []
    for model in SELECTORS:
        openings = [simulator.taps(model, random_percent=0)[:OPENING_TAPS] for _ in range(_GAMES)]
        if not is_winnable(Counter(openings).most_common(1)[0][0]):
            return False
        shorter += [taps[: OPENING_TAPS - 1] for taps in openings]
    return 10 * sum(map(is_winnable, shorter)) >= 9 * len(shorter)

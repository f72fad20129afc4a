"""Which searches to run, in which order. `python -m benchmarks.tune` found the weights."""

from functools import cache

from winery.engine.rules import Building, Rules
from winery.solver.kernel.estimate import Weights
from winery.solver.kernel.search import Limits
from winery.solver.kernel.searcher import MOST_POSITIONS

_QUICK = (
    Weights(24, 6, 23, 0, 20, 16, 14, 0, 11, 9, 0, 0, 14, 13, 0, 15),
    Weights(0, 10, 40, 1, 26, 142, 40, 14, 33, 23, 2, 1, 37, 12, 4, 34),
    Weights(46, 10, 23, 2, 11, 0, 21, 0, 31, 15, 4, 2, 20, 0, 3, 11),
    Weights(21, 4, 44, 4, 16, 0, 11, 5, 10, 15, 4, 0, 0, 9, 1, 29),
    Weights(15, 59, 28, 9, 0, 0, 10, 0, 0, 10, 11, 8, 0, 12, 0, 0),
    Weights(16, 23, 26, 2, 0, 75, 27, 4, 10, 10, 1, 1, 9, 13, 5, 13),
    Weights(9, 4, 16, 0, 9, 43, 7, 1, 24, 6, 6, 0, 27, 0, 7, 17),
    Weights(0, 16, 24, 0, 0, 32, 0, 2, 0, 0, 4, 2, 0, 31, 0, 12),
)
_QUICK_IN_ANY_SUIT = (
    Weights(39, 7, 3, 0, 7, 16, 0, 19, 0, 21, 15, 5, 11, 0, 3, 17),
    Weights(20, 4, 4, 13, 0, 60, 1, 0, 6, 29, 11, 5, 0, 2, 0, 29),
    Weights(29, 0, 0, 0, 59, 0, 10, 25, 3, 22, 11, 10, 16, 1, 8, 37),
    Weights(6, 3, 27, 9, 11, 55, 2, 59, 5, 6, 42, 0, 11, 5, 1, 49),
)
"""Tuned on Beleaguered Castle."""
_QUICK_WITHOUT_REFILLS = (
    Weights(33, 10, 17, 0, 7, 0, 0, 29, 3, 0, 5, 6, 10, 0, 15, 18),
    Weights(33, 32, 12, 1, 10, 7, 4, 24, 5, 1, 7, 12, 13, 0, 11, 41),
    Weights(0, 0, 4, 2, 19, 3, 0, 30, 8, 3, 17, 23, 0, 1, 0, 14),
    Weights(17, 5, 13, 13, 0, 9, 1, 0, 11, 4, 5, 5, 0, 2, 0, 30),
    Weights(113, 32, 0, 1, 6, 4, 4, 52, 4, 4, 10, 5, 30, 2, 3, 16),
    Weights(23, 14, 11, 1, 14, 2, 10, 36, 2, 1, 0, 11, 26, 3, 31, 26),
)
"""Tuned on Good Measure. The rest were tuned on Winery."""
_BEAM = Weights(9, 17, 11, 0, 18, 15, 5, 0, 11, 24, 21, 0, 12, 0, 9)
_A_STAR = Weights(over_own_suit=1, move=1)
"""Never overestimates, so the first win it finds is the shortest."""

SHORT_SIGHTED = Weights(not_home=10, unbuilt=4, in_cell=8, pile_in_use=8, over_needed=3, noise=16)
"""Likes cards home, tidy piles, free space and uncovering what is needed next; and wavers."""


@cache
def attempts(rules: Rules, budget: int) -> list[tuple[Weights, Limits]]:
    """For a verdict."""
    quick: tuple[Weights, ...] = _QUICK
    rounds = ((2000, 8), (20_000, 4), (200_000, 2))
    if rules.building is Building.ANY_SUIT:
        quick = _QUICK_IN_ANY_SUIT if rules.refills else _QUICK_WITHOUT_REFILLS
        rounds = ((5000, 6), (50_000, 6), (600_000, 6))
    plan = [(weights, positions) for positions, sets in rounds for weights in quick[:sets]]
    plan.append((quick[0], budget))
    return [(weights, Limits(min(positions, budget))) for weights, positions in plan]


def shortenings(building: Building, width: int) -> list[tuple[Weights, int, int]]:
    """For par: weights, how many positions to allow them, and the beam's width if it is one."""
    beams = [(_BEAM, width // 16), (_BEAM, width)]
    if building is Building.ANY_SUIT:
        beams.insert(1, (_QUICK_IN_ANY_SUIT[0], width // 4))  # The first can miss every win.
    return [
        *((weights, MOST_POSITIONS, wide) for weights, wide in beams),
        (_A_STAR, 120 * width, 0),
    ]

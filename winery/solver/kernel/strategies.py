"""Which searches to run, in which order. `python -m benchmarks.tune` found the weights."""

from functools import cache

from winery.engine.rules import Building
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
"""Tuned on Beleaguered Castle; the others on Winery."""
_BEAM = Weights(9, 17, 11, 0, 18, 15, 5, 0, 11, 24, 21, 0, 12, 0, 9)
_A_STAR = Weights(over_own_suit=1, move=1)
"""Never overestimates, so the first win it finds is the shortest."""

SHORT_SIGHTED = Weights(not_home=10, unbuilt=4, in_cell=8, pile_in_use=8, over_needed=3, noise=16)
"""Likes cards home, tidy piles, free space and uncovering what is needed next; and wavers."""


@cache
def attempts(building: Building, budget: int) -> list[tuple[Weights, Limits]]:
    """For a verdict."""
    quick: tuple[Weights, ...] = _QUICK
    rounds = ((2000, 8), (20_000, 4), (200_000, 2))
    if building is Building.ANY_SUIT:
        quick, rounds = _QUICK_IN_ANY_SUIT, ((5000, 4), (50_000, 4), (600_000, 4))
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

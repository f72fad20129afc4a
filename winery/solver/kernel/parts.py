"""The parts that a small host uses, each as the least work that compiles it."""

from collections.abc import Callable
from random import Random

from numba.core.event import install_recorder

from winery.engine.deals import deal
from winery.engine.rules import WINERY
from winery.solver.kernel.gentle import make_gentle
from winery.solver.kernel.openings import survives_openings
from winery.solver.kernel.prover import Prover
from winery.solver.kernel.puzzling import find_puzzle
from winery.solver.kernel.solving import solve

_PARTS: tuple[Callable[[], object], ...] = (
    lambda: solve(deal(WINERY, 1)),
    lambda: Prover(deal(WINERY, 1)).beat(100, 1000),
    lambda: survives_openings(deal(WINERY, 1)),
    lambda: make_gentle(WINERY, Random(0)),
    lambda: find_puzzle(WINERY, 3, ""),
)


def compile_part(number: int) -> tuple[bool, bool]:
    """Whether it was all in the cache, and whether there are more parts."""
    with install_recorder("numba:compile") as compilations:
        _PARTS[number]()
    return not compilations.buffer, number + 1 < len(_PARTS)

"""The solver's weights under their released field names, and what takes or returns them."""

from collections import namedtuple
from typing import Any, cast

from winery.engine.rules import Building, Rules
from winery.solver.kernel.memory import MAX_POSITIONS
from winery.solver.kernel.search import heuristic, searcher, strategies
from winery.solver.kernel.search.best_first import Limits

_OLD_NAMES = {"home_early": "uneven", "similar_seen": "rut", "follow_gain": "haste"}
_FIELDS = [_OLD_NAMES.get(name, name) for name in heuristic.Weights._fields]

Weights = cast(Any, namedtuple("Weights", _FIELDS, defaults=[0] * len(_FIELDS)))
SHORT_SIGHTED = Weights(*strategies.SHORT_SIGHTED)


class Searcher(searcher.Searcher):
    def run(self, weights: Any, limits: Limits) -> int:
        return super().run(heuristic.Weights(*weights), limits)


def attempts(rules: Rules, budget: int) -> list[tuple[Any, Limits]]:
    return [(Weights(*weights), limits) for weights, limits in strategies.attempts(rules, budget)]


def shortenings(building: Building, width: int) -> list[tuple[Any, int, int]]:
    beams = strategies.beams(building, width)
    return [(Weights(*weights), MAX_POSITIONS, its_width) for weights, its_width in beams]

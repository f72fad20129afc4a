"""Which searches to run, and in which order. `python -m benchmarks.tune` finds the weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from winery.engine.rules import Building, Rules
from winery.solver.kernel.search.best_first import MAX_POSITIONS_IF_PRUNING, Limits
from winery.solver.kernel.search.heuristic import Weights
from winery.solver.kernel.search.searcher import HAS_MEMORY_TO_PRUNE

WEIGHTS_FOLDER = Path(__file__).parents[2] / "weights"
SHORT_SIGHTED = Weights(not_home=10, unbuilt=4, in_cell=8, pile_in_use=8, over_needed=3, noise=16)
"""Prefers cards home, built piles, free space and uncovering needed cards, with some noise."""

_LONG_ATTEMPT = 300_000
_EXTRA_LONG_ATTEMPTS = 3
_LONG_ATTEMPTS_BEFORE_FULL = 2


class Attempt(NamedTuple):
    positions: int
    weights: Weights


class TunedWeights(NamedTuple):
    attempts: tuple[Attempt, ...] = ()
    """The searches for a verdict, in order."""
    beam: Weights = Weights()
    """For the beam search for a short win."""


@cache
def read_tuned(game: str) -> TunedWeights:
    data = json.loads((WEIGHTS_FOLDER / f"{game}.json").read_bytes())
    attempts = (Attempt(one["positions"], Weights(**one["weights"])) for one in data["attempts"])
    return TunedWeights(tuple(attempts), Weights(**data["beam"]))


def tuned_on(rules: Rules) -> str:
    """The game whose tuned attempts this game uses."""
    if rules.building is Building.ANY_SUIT:
        return "beleaguered-castle" if rules.refills else "good-measure"
    return "freecell" if rules.id == "freecell" else "winery"


@cache
def attempts(rules: Rules, budget: int) -> list[tuple[Weights, Limits]]:
    """The searches for a verdict: those tuned, each again for longer, and one with the full budget.

    In a game that has easier games, the long attempts prune with one, and a few are longer still.
    """
    tuned = read_tuned(tuned_on(rules)).attempts
    again = [(_LONG_ATTEMPT, weights) for positions, weights in tuned if positions < _LONG_ATTEMPT]
    plan = [*tuned, *again, (budget, max(tuned, key=lambda attempt: attempt.positions).weights)]
    *runs, full = [(weights, Limits(min(positions, budget))) for positions, weights in plan]
    has_easier_games = rules.building is Building.ANY_SUIT and not rules.cells
    if budget <= _LONG_ATTEMPT:
        runs.append(full)
    elif has_easier_games and HAS_MEMORY_TO_PRUNE:
        runs = [(w, one._replace(prune_lost=one.positions >= _LONG_ATTEMPT)) for w, one in runs]
        longer = Limits(min(MAX_POSITIONS_IF_PRUNING, budget), prune_lost=True)
        runs += [*((one.weights, longer) for one in tuned[:_EXTRA_LONG_ATTEMPTS]), full]
    else:
        # Most deals that get this far are lost, and only the full budget can show it.
        runs.insert(len(tuned) + _LONG_ATTEMPTS_BEFORE_FULL, full)
    return list(dict.fromkeys(runs))  # Repeating a search would only give up again.


def beams(building: Building, width: int) -> list[tuple[Weights, int]]:
    """The weights and width of each beam search for a short win, the widest last."""
    usual = read_tuned("winery").beam
    if building is Building.ANY_SUIT:  # In these games the usual weights can miss every win.
        special = read_tuned("beleaguered-castle").beam
        return [(usual, width // 16), (special, width // 4), (usual, width)]
    return [(usual, width // 16), (usual, width)]

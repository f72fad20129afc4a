"""Runs the best-first search, and says which weights and limits to try in turn.

`python -m scripts.tune` finds the weights.
"""

import json
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from winery.engine.rules import Building, Rules
from winery.solver.kernel.best_first import MAX_POSITIONS_IF_PRUNING, Limits, Weights, search
from winery.solver.kernel.easier_game import search_easier_game
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import EXPANDED, MAX_POSITIONS, path_to, run_search, shared_memory
from winery.solver.rule_kinds import has_easier_game

WEIGHTS_FOLDER = Path(__file__).parents[1] / "weights"
SHORT_SIGHTED = Weights(not_home=10, unbuilt=4, in_cell=8, pile_in_use=8, over_needed=3, noise=16)
"""Prefers cards home, built piles, free space and uncovering needed cards, with some noise."""

LONG_ATTEMPT = 300_000
_LONG_ATTEMPTS_BEFORE_FULL = 2
_EXTRA_LONG_ATTEMPTS = 3
_HAS_MEMORY_TO_PRUNE = MAX_POSITIONS > 2 * MAX_POSITIONS_IF_PRUNING


class Searcher(EncodedPosition):
    def run(self, weights: Weights, limits: Limits) -> int:
        """Return a won node to give to `line`, `EXHAUSTED` or `GAVE_UP`."""
        most = MAX_POSITIONS_IF_PRUNING if limits.prune_lost else MAX_POSITIONS
        assert limits.positions <= most
        assert _HAS_MEMORY_TO_PRUNE or not limits.prune_lost
        return run_search(partial(search, self.game, self.start, weights, limits))

    def run_easier_game(self, positions: int) -> int:
        """Return `EXHAUSTED` or `GAVE_UP`, for a game that `has_easier_game`."""
        assert positions <= MAX_POSITIONS
        return run_search(partial(search_easier_game, self.game, self.start, positions))

    def wrong_turns(self, outcome: int) -> int:
        """Return how many of the positions that the search expanded are not on its winning line."""
        return int(shared_memory().counters[EXPANDED]) - len(path_to(max(outcome, 0)))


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
    """Return the game whose tuned attempts this game uses."""
    if rules.building is Building.ANY_SUIT:
        return "beleaguered-castle" if rules.refills else "good-measure"
    return "freecell" if rules.id == "freecell" else "winery"


@cache
def attempts(rules: Rules, budget: int) -> list[tuple[Weights, Limits]]:
    """Return the searches for a verdict: those tuned, each again for longer, and a full one."""
    tuned = read_tuned(tuned_on(rules)).attempts
    again = [(LONG_ATTEMPT, weights) for positions, weights in tuned if positions < LONG_ATTEMPT]
    plan = [*tuned, *again, (budget, max(tuned, key=lambda attempt: attempt.positions).weights)]
    *runs, full = [(weights, Limits(min(positions, budget))) for positions, weights in plan]
    if budget <= LONG_ATTEMPT:
        runs.append(full)
    elif has_easier_game(rules) and _HAS_MEMORY_TO_PRUNE:
        runs = [(w, one._replace(prune_lost=one.positions >= LONG_ATTEMPT)) for w, one in runs]
        longer = Limits(min(MAX_POSITIONS_IF_PRUNING, budget), prune_lost=True)
        runs += [*((one.weights, longer) for one in tuned[:_EXTRA_LONG_ATTEMPTS]), full]
    else:  # Most deals that get this far are lost, and only the full budget can show it.
        runs.insert(len(tuned) + _LONG_ATTEMPTS_BEFORE_FULL, full)
    return list(dict.fromkeys(runs))  # Repeating a search would only give up again.


def beams(building: Building, width: int) -> list[tuple[Weights, int]]:
    """Return the weights and width of each beam search for a short win, the widest last."""
    usual = read_tuned("winery").beam
    if building is Building.ANY_SUIT:  # In these games the usual weights can miss every win.
        special = read_tuned("beleaguered-castle").beam
        return [(usual, width // 16), (special, width // 4), (usual, width)]
    return [(usual, width // 16), (usual, width)]

"""A position's verdict, from whichever searches suit its rules, tried in turn."""

import json
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from winery.engine.cards import ACE, KING
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import Building, Rules
from winery.engine.taps import base_choices
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.easier_game import is_lost_without_suits
from winery.solver.kernel.memory import MAX_POSITIONS
from winery.solver.kernel.nodes import EXHAUSTED, GAVE_UP
from winery.solver.kernel.rank_counts import HAS_MEMORY_TO_PRUNE, MAX_POSITIONS_IF_PRUNING
from winery.solver.kernel.runs_search import RunsSearcher
from winery.solver.rule_kinds import can_prove_a_loss, has_easier_game, has_interchangeable_runs

WEIGHTS_FOLDER = Path(__file__).parents[1] / "weights"
"""`python -m scripts.tune` writes its files."""
_LONG_ATTEMPT = 300_000
_LONG_ATTEMPTS_BEFORE_FULL = 2
_EXTRA_LONG_ATTEMPTS = 3
_BASE_BUDGETS = (2000, 50_000)
_NOT_WON = {EXHAUSTED: Verdict.LOST, GAVE_UP: Verdict.UNKNOWN}


class Attempt(NamedTuple):
    positions: int
    weights: Weights


class TunedWeights(NamedTuple):
    attempts: tuple[Attempt, ...] = ()
    """The searches for a verdict, in order."""
    hasty: tuple[Attempt, ...] = ()
    """Those that a range of deals gets first. They pay only if nearly every deal is won."""
    beam: Weights = Weights()
    """For the beam search for a short win."""


@cache
def read_tuned(game: str) -> TunedWeights:
    data = json.loads((WEIGHTS_FOLDER / f"{game}.json").read_bytes())
    attempts, hasty = (
        tuple(Attempt(one["positions"], Weights(**one["weights"])) for one in data[kind])
        for kind in ("attempts", "hasty")
    )
    return TunedWeights(attempts, hasty, Weights(**data["beam"]))


def tuned_on(rules: Rules) -> str:
    """Return the game whose tuned attempts this game uses."""
    if rules.building is Building.ANY_SUIT:
        return "beleaguered-castle" if rules.refills else "good-measure"
    return "freecell" if rules.id == "freecell" else "winery"


@cache
def attempts(rules: Rules, budget: int) -> list[tuple[Weights, Limits]]:
    """Return the searches for a verdict: those tuned, each again for longer, and a full one."""
    tuned = read_tuned(tuned_on(rules)).attempts
    again = [(_LONG_ATTEMPT, weights) for positions, weights in tuned if positions < _LONG_ATTEMPT]
    plan = [*tuned, *again, (budget, max(tuned, key=lambda attempt: attempt.positions).weights)]
    *runs, full = [(weights, Limits(min(positions, budget))) for positions, weights in plan]
    if budget <= _LONG_ATTEMPT:
        runs.append(full)
    elif has_easier_game(rules) and HAS_MEMORY_TO_PRUNE:
        runs = [(w, one._replace(prune_lost=one.positions >= _LONG_ATTEMPT)) for w, one in runs]
        longer = Limits(min(MAX_POSITIONS_IF_PRUNING, budget), prune_lost=True)
        runs += [*((one.weights, longer) for one in tuned[:_EXTRA_LONG_ATTEMPTS]), full]
    else:  # Most deals that get this far are lost, and only the full budget can show it.
        runs.insert(len(tuned) + _LONG_ATTEMPTS_BEFORE_FULL, full)
    return list(dict.fromkeys(runs))  # Repeating a search would only give up again.


def decide(searcher: Searcher, budget: int = MAX_POSITIONS) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`.

    A search that starts badly tends to go on badly, so short ones with different weights come
    first. Any of them that runs out of new positions proves a loss. So does the easier game,
    which is searched once, before the first long attempt.
    """
    rules = searcher.position.rules
    easier_game_left = has_easier_game(rules)
    for weights, limits in attempts(rules, budget):
        if easier_game_left and limits.positions >= _LONG_ATTEMPT:
            easier_game_left = False
            if is_lost_without_suits(searcher, budget):
                return EXHAUSTED
        if (outcome := searcher.run(weights, limits)) != GAVE_UP:
            break
    return GAVE_UP if outcome == EXHAUSTED and not can_prove_a_loss(rules) else outcome


def verdict_of(outcome: int) -> Verdict:
    return _NOT_WON.get(outcome, Verdict.WINNABLE)


class Search(NamedTuple):
    outcome: int
    """A won node, `EXHAUSTED` or `GAVE_UP`."""
    searcher: Searcher | RunsSearcher
    opening: tuple[Move, ...] = ()
    """The moves that come before the searcher's position."""

    def line(self) -> tuple[Move, ...]:
        """Return the win, if any. No other search may have run since."""
        return (*self.opening, *self.searcher.line(self.outcome)) if self.outcome >= 0 else ()


def search_for_win(position: Position, budget: int = MAX_POSITIONS) -> Search:
    """Run the search that suits the rules. With no base yet, each base gets a growing budget."""
    if has_interchangeable_runs(position.rules):
        return Search((runs := RunsSearcher(position)).decide(budget), runs)
    if position.has_base:
        return Search(decide(searcher := Searcher(position), budget), searcher)
    undecided = possible_bases(position)
    for limit in (*(limit for limit in _BASE_BUDGETS if limit < budget), budget):
        for opening, start in undecided.copy():
            found = Search(decide(searcher := Searcher(start), limit), searcher, opening)
            if found.outcome >= 0:
                return found
            if found.outcome == EXHAUSTED:
                undecided.remove((opening, start))
    return Search(GAVE_UP if undecided else EXHAUSTED, searcher)


def possible_bases(position: Position) -> list[tuple[tuple[Move, ...], Position]]:
    """Return any move that must choose each base, and the position then, the likeliest first."""
    if position.has_base:
        return [((), position)]
    moves = base_choices(position)
    if position.rules.base_comes_first:
        return [((move,), position.play(move)) for move in moves]
    ranks = dict.fromkeys((*(move.card.rank for move in moves), *range(ACE, KING + 1)))
    return [((), replace(position, base=rank)) for rank in ranks]


def verdict(position: Position, budget: int = MAX_POSITIONS) -> Verdict:
    return verdict_of(search_for_win(position, budget).outcome)


def solve(position: Position, budget: int = MAX_POSITIONS) -> Solution:
    """Return the verdict, with the first win found."""
    started = time.thread_time()
    found = search_for_win(position, budget)
    seconds = time.thread_time() - started
    return Solution(verdict_of(found.outcome), found.line(), seconds=seconds)

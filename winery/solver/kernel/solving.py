"""A position's verdict, from whichever search suits its rules."""

import time
from dataclasses import replace
from typing import NamedTuple

from winery.engine.cards import ACE, KING
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.taps import base_choices
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.memory import EXHAUSTED, GAVE_UP, MAX_POSITIONS
from winery.solver.kernel.runs_searcher import RunsSearcher
from winery.solver.kernel.searcher import LONG_ATTEMPT, Searcher, attempts
from winery.solver.rule_kinds import can_prove_a_loss, has_easier_game, has_interchangeable_runs

_BASE_BUDGETS = (2000, 50_000)


def decide(searcher: Searcher, budget: int = MAX_POSITIONS) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`.

    A search that starts badly tends to go on badly, so short ones with different weights come
    first. Any of them that runs out of new positions proves a loss. So does the easier game,
    which is searched once, before the first long attempt.
    """
    rules = searcher.position.rules
    easier_game_left = has_easier_game(rules)
    for weights, limits in attempts(rules, budget):
        if easier_game_left and limits.positions >= LONG_ATTEMPT:
            easier_game_left = False
            if searcher.run_easier_game(budget) == EXHAUSTED:
                return EXHAUSTED
        if (outcome := searcher.run(weights, limits)) != GAVE_UP:
            break
    return GAVE_UP if outcome == EXHAUSTED and not can_prove_a_loss(rules) else outcome


def verdict_of(outcome: int) -> Verdict:
    return {EXHAUSTED: Verdict.LOST, GAVE_UP: Verdict.UNKNOWN}.get(outcome, Verdict.WINNABLE)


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

"""A position's verdict, its shortest win, and how hard it is."""

import time
from dataclasses import replace
from random import Random
from statistics import fmean, geometric_mean
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, KING
from winery.engine.deals import deal
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.engine.taps import base_choices
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.casual.simulator import SELECTORS, Simulator
from winery.solver.kernel.memory import EXHAUSTED, GAVE_UP, MAX_POSITIONS
from winery.solver.kernel.proof.prover import Prover
from winery.solver.kernel.runs.searcher import RunsSearcher
from winery.solver.kernel.search import strategies
from winery.solver.kernel.search.best_first import MAX_COST, Limits
from winery.solver.kernel.search.heuristic import Weights
from winery.solver.kernel.search.replay import replay
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.rule_kinds import has_interchangeable_runs, is_plain

PAR_WIDTH = 7000
_PAR_PROOF_FACTOR, _QUICK_PROOF_FACTOR = 90, 40
"""A proof may store this many times the beam's width: more for par than for a hint or review."""
_EFFORT_GAMES = 16
_BASE_SCREENING = 20
_BASE_BUDGETS = (2000, 50_000)


def decide(searcher: Searcher, budget: int = MAX_POSITIONS) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`.

    A search that starts badly tends to go on badly, so short ones with different weights come
    first. Any of them that runs out of new positions proves a loss. So does the suitless game,
    which is searched once, after the first pruning search has given up.
    """
    tried_suitless = False
    for weights, limits in strategies.attempts(searcher.position.rules, budget):
        outcome = searcher.run(weights, limits)
        if outcome == GAVE_UP and limits.prune_lost and not tried_suitless:
            outcome, tried_suitless = searcher.run_suitless(budget), True
        if outcome != GAVE_UP:
            break
    return outcome


def verdict_of(outcome: int) -> Verdict:
    return {EXHAUSTED: Verdict.LOST, GAVE_UP: Verdict.UNKNOWN}.get(outcome, Verdict.WINNABLE)


class Search(NamedTuple):
    outcome: int
    """A won node, `EXHAUSTED` or `GAVE_UP`."""
    searcher: Searcher | RunsSearcher
    opening: tuple[Move, ...] = ()
    """The moves that come before the searcher's position."""

    def line(self) -> tuple[Move, ...]:
        """The win, if any. No other search may have run since."""
        return (*self.opening, *self.searcher.line(self.outcome)) if self.outcome >= 0 else ()


def search_for_win(position: Position, budget: int = MAX_POSITIONS) -> Search:
    """Use the search that suits the rules. With no base yet, each gets a little time, then more."""
    if has_interchangeable_runs(position.rules):
        return Search((runs := RunsSearcher(position)).decide(budget), runs)
    if position.has_base:
        return Search(decide(searcher := Searcher(position), budget), searcher)
    undecided = _possible_bases(position)
    for limit in (*(limit for limit in _BASE_BUDGETS if limit < budget), budget):
        for opening, start in undecided.copy():
            found = Search(decide(searcher := Searcher(start), limit), searcher, opening)
            if found.outcome >= 0:
                return found
            if found.outcome == EXHAUSTED:
                undecided.remove((opening, start))
    return Search(GAVE_UP if undecided else EXHAUSTED, searcher)


def _possible_bases(position: Position) -> list[tuple[tuple[Move, ...], Position]]:
    """For each base, the likeliest first: any move that must choose it, and the search's start."""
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
    """The verdict, with the first win found."""
    started = time.thread_time()
    found = search_for_win(position, budget)
    seconds = time.thread_time() - started
    return Solution(verdict_of(found.outcome), found.line(), seconds=seconds)


def solve_deals(rules: Rules, numbers: range) -> list[Solution]:
    """What `solve` gives for each numbered deal.

    The searches run back to back, since other work between them empties the processor's caches.
    """
    if not is_plain(rules):
        return [solve(deal(rules, number)) for number in numbers]
    found = []
    for position in [deal(rules, number) for number in numbers]:
        started = time.thread_time()
        outcome = decide(searcher := Searcher(position))
        seconds = time.thread_time() - started
        found.append((position, outcome, searcher.replay_moves(max(outcome, 0)), seconds))
    return [
        Solution(verdict_of(outcome), replay(position, moves) if outcome >= 0 else (), seconds=took)
        for position, outcome, moves, took in found
    ]


def shortest(position: Position, width: int = PAR_WIDTH) -> Solution:
    """The verdict, with the shortest win that a proof or a beam search this wide can find.

    A game with unseen cards has no par, so its first win is kept.
    """
    started = time.perf_counter()
    best = solve(position)
    if best.verdict is Verdict.WINNABLE and position.rules.is_open:
        best = shorten_for_every_base(position, best, width)
    return replace(best, seconds=time.perf_counter() - started)


def shorten_for_every_base(position: Position, best: Solution, width: int) -> Solution:
    """Narrow beams rank the bases, which then get the full effort until a proof fails."""
    if position.has_base:
        return shorten(Searcher(position), best, width)

    def improved(opening: tuple[Move, ...], start: Position, its_width: int) -> Solution:
        """Only the length of the line to beat is used, so it may be for another base."""
        to_beat = replace(best, line=best.line[len(opening) :], proved_shortest=False)
        found = shorten(Searcher(start), to_beat, its_width)
        is_shorter = len(found.line) < len(to_beat.line)
        return replace(found, line=(*opening, *found.line) if is_shorter else best.line)

    unproved = []
    for opening, start in _possible_bases(position):
        if not (best := improved(opening, start, width // _BASE_SCREENING)).proved_shortest:
            unproved.append((opening, start))
    base = position.after(best.line).base
    for opening, start in sorted(unproved, key=lambda one: one[1].base != base):
        if not (best := improved(opening, start, width)).proved_shortest:
            return best
    return replace(best, proved_shortest=True)


def shorten(searcher: Searcher, best: Solution, width: int) -> Solution:
    """Try narrow beams, then a proof, and only then the widest beam, which is usually slower."""
    *narrow, widest = strategies.beams(searcher.position.rules.building, width)
    for beam in narrow:
        best = _shorten_by_beam(searcher, best, *beam)
    positions = width * (_PAR_PROOF_FACTOR if width >= PAR_WIDTH else _QUICK_PROOF_FACTOR)
    best = prove_shortest(searcher.position, best, positions)
    return best if best.proved_shortest else _shorten_by_beam(searcher, best, *widest)


def prove_shortest(position: Position, best: Solution, positions: int) -> Solution:
    """The shortest win, proved; or `best` unchanged if the proof needs more positions."""
    if not is_plain(position.rules):
        return _prove_by_bounded_searches(position, best, positions)
    prover = Prover(position)
    outcome = prover.find_shorter(len(best.line), positions)
    line = prover.line(outcome) if outcome >= 0 else best.line
    return best if outcome == GAVE_UP else replace(best, line=line, proved_shortest=True)


def _prove_by_bounded_searches(position: Position, best: Solution, positions: int) -> Solution:
    """Look for a shorter win, again and again, until a search runs out of positions."""
    weights, _ = strategies.beams(position.rules.building, 1)[-1]
    searcher, home = Searcher(position), len(DECK) - position.cards_home
    while len(best.line) > home:
        limits = Limits(min(positions, MAX_POSITIONS), len(best.line) - home)
        if (outcome := searcher.run(weights, limits)) < 0:
            return replace(best, proved_shortest=outcome == EXHAUSTED)
        best = replace(best, line=searcher.line(outcome))
    return replace(best, proved_shortest=True)


def _shorten_by_beam(searcher: Searcher, best: Solution, weights: Weights, width: int) -> Solution:
    bound = min(len(best.line) - (52 - searcher.position.cards_home), MAX_COST - 2)
    outcome = searcher.run(weights, Limits(MAX_POSITIONS, bound, width))
    return replace(best, line=searcher.line(outcome)) if outcome >= 0 else best


def effort(position: Position) -> float:
    """The geometric mean of the wrong turns that a short-sighted search takes before it wins.

    A search would know the unseen cards. So with any, it is how many casual players leave in play.
    """
    if not position.rules.is_open:
        simulator = Simulator(position, Random(0))
        return len(DECK) * (1 - fmean(simulator.results(one, 100).home for one in SELECTORS))
    if not position.has_base:
        position = search_for_win(position, _BASE_BUDGETS[-1]).searcher.position
    searcher = Searcher(position)
    limits = (Limits(50_000, seed=seed << 52) for seed in range(_EFFORT_GAMES))
    return geometric_mean(
        1 + searcher.wrong_turns(searcher.run(strategies.SHORT_SIGHTED, limit)) for limit in limits
    )

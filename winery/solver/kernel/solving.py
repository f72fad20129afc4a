"""A position's verdict, its shortest win, and how hard it is."""

import time
from dataclasses import replace
from statistics import geometric_mean

from winery.engine.deals import deal
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.memory import EXHAUSTED, GAVE_UP, MAX_POSITIONS
from winery.solver.kernel.proof.prover import Prover
from winery.solver.kernel.search import strategies
from winery.solver.kernel.search.best_first import MAX_COST, Limits
from winery.solver.kernel.search.heuristic import Weights
from winery.solver.kernel.search.replay import replay
from winery.solver.kernel.search.searcher import Searcher

PAR_WIDTH = 7000
_PAR_PROOF_FACTOR, _QUICK_PROOF_FACTOR = 90, 40
"""A proof may store this many times the beam's width: more for par than for a hint or review."""
_EFFORT_GAMES = 16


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


def solve(position: Position, budget: int = MAX_POSITIONS) -> Solution:
    """The verdict, with the first win found."""
    started = time.thread_time()
    outcome = decide(searcher := Searcher(position), budget)
    seconds = time.thread_time() - started
    line = searcher.line(outcome) if outcome >= 0 else ()
    return Solution(verdict_of(outcome), line, seconds=seconds)


def solve_deals(rules: Rules, numbers: range) -> list[Solution]:
    """What `solve` gives for each numbered deal.

    The searches run back to back, since other work between them empties the processor's caches.
    """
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
    """The verdict, with the shortest win that a proof or a beam search this wide can find."""
    started = time.perf_counter()
    best = solve(position)
    if best.verdict is Verdict.WINNABLE:
        best = shorten(Searcher(position), best, width)
    return replace(best, seconds=time.perf_counter() - started)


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
    prover = Prover(position)
    outcome = prover.find_shorter(len(best.line), positions)
    line = prover.line(outcome) if outcome >= 0 else best.line
    return best if outcome == GAVE_UP else replace(best, line=line, proved_shortest=True)


def _shorten_by_beam(searcher: Searcher, best: Solution, weights: Weights, width: int) -> Solution:
    bound = min(len(best.line) - (52 - searcher.position.cards_home), MAX_COST - 2)
    outcome = searcher.run(weights, Limits(MAX_POSITIONS, bound, width))
    return replace(best, line=searcher.line(outcome)) if outcome >= 0 else best


def effort(position: Position) -> float:
    """The geometric mean of the wrong turns that a short-sighted search takes before it wins."""
    searcher = Searcher(position)
    limits = (Limits(50_000, seed=seed << 52) for seed in range(_EFFORT_GAMES))
    return geometric_mean(
        1 + searcher.wrong_turns(searcher.run(strategies.SHORT_SIGHTED, limit)) for limit in limits
    )

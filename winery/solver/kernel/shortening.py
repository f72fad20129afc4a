"""The shortest win that can be found for a position, and the proof that it is the shortest."""

import time
from dataclasses import replace
from itertools import accumulate

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import Building
from winery.engine.taps import choices_at
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.best_first import MAX_COST, Limits, Searcher, Weights
from winery.solver.kernel.memory import MAX_POSITIONS
from winery.solver.kernel.nodes import EXHAUSTED, GAVE_UP
from winery.solver.kernel.proof import Prover
from winery.solver.kernel.solving import possible_bases, read_tuned, solve, verdict
from winery.solver.rule_kinds import is_plain

_NATURAL_BUDGET = 20_000


def natural_line(position: Position, win: tuple[Move, ...]) -> tuple[Move, ...]:
    """Rework a win so that a card is turned up with one tap whenever that still wins."""
    line = tuple(safe_moves(position))
    position, win = position.after(line), win[len(line) :]
    while position.face_down:
        if moves := _one_tap_that_turns_up(position):
            win = solve(position.after(moves), _NATURAL_BUDGET).line
        else:
            later = accumulate(([move] for move in win), Position.after, initial=position)
            count = next(n for n, one in enumerate(later) if one.face_down != position.face_down)
            count += len(safe_moves(position.after(win[:count])))
            moves, win = win[:count], win[count:]
        position, line = position.after(moves), line + moves
    return line + win


def _one_tap_that_turns_up(position: Position) -> tuple[Move, ...]:
    for place in reversed(position.places):
        for move in choices_at(position, place)[:1]:
            turns_up = (after := position.after([move])).face_down != position.face_down
            if turns_up and verdict(after, _NATURAL_BUDGET) is Verdict.WINNABLE:
                return move, *safe_moves(after)
    return ()


PAR_WIDTH = 7000
_PAR_PROOF_FACTOR, _QUICK_PROOF_FACTOR = 90, 40
"""A proof may store this many times the beam's width: more for par than for a hint or review."""
_BASE_SCREENING = 20


def shortest(position: Position, width: int = PAR_WIDTH) -> Solution:
    """Return the verdict, with the shortest win that a proof or a beam search this wide can find.

    A game with unseen cards has no par, so it gets a win that is natural to play.
    """
    started = time.perf_counter()
    best = solve(position)
    if best.verdict is Verdict.WINNABLE and position.rules.is_open:
        best = shorten_for_every_base(position, best, width)
    elif best.verdict is Verdict.WINNABLE:
        best = replace(best, line=natural_line(position, best.line))
    return replace(best, seconds=time.perf_counter() - started)


def shorten_for_every_base(position: Position, best: Solution, width: int) -> Solution:
    """Shorten a win. Narrow beams rank the bases, which get full effort until a proof fails."""
    if position.has_base:
        return _shorten(position, best, width)

    def improved(opening: tuple[Move, ...], start: Position, its_width: int) -> Solution:
        """Try to beat the best line from one base. Only its length is used."""
        to_beat = replace(best, line=best.line[len(opening) :], proved_shortest=False)
        found = _shorten(start, to_beat, its_width)
        is_shorter = len(found.line) < len(to_beat.line)
        return replace(found, line=(*opening, *found.line) if is_shorter else best.line)

    unproved = []
    for opening, start in possible_bases(position):
        if not (best := improved(opening, start, width // _BASE_SCREENING)).proved_shortest:
            unproved.append((opening, start))
    base = position.after(best.line).base
    for opening, start in sorted(unproved, key=lambda one: one[1].base != base):
        if not (best := improved(opening, start, width)).proved_shortest:
            return best
    return replace(best, proved_shortest=True)


def _beams(building: Building, width: int) -> list[tuple[Weights, int]]:
    """Return the weights and width of each beam search for a short win, the widest last."""
    usual = read_tuned("winery").beam
    if building is Building.ANY_SUIT:  # In these games the usual weights can miss every win.
        special = read_tuned("beleaguered-castle").beam
        return [(usual, width // 16), (special, width // 4), (usual, width)]
    return [(usual, width // 16), (usual, width)]


def _shorten(position: Position, best: Solution, width: int) -> Solution:
    """Try narrow beams, then a proof, and only then the widest beam, which is usually slower."""
    searcher = Searcher(position)
    *narrow, widest = _beams(position.rules.building, width)
    for beam in narrow:
        best = _shorten_by_beam(searcher, best, *beam)
    positions = width * (_PAR_PROOF_FACTOR if width >= PAR_WIDTH else _QUICK_PROOF_FACTOR)
    best = prove_shortest(position, best, positions)
    return best if best.proved_shortest else _shorten_by_beam(searcher, best, *widest)


def prove_shortest(position: Position, best: Solution, positions: int) -> Solution:
    """Return the shortest win, proved; or `best` unchanged if the proof needs more positions."""
    if not is_plain(position.rules):
        return _prove_by_bounded_searches(position, best, positions)
    prover = Prover(position)
    outcome = prover.find_shorter(len(best.line), positions)
    line = prover.line(outcome) if outcome >= 0 else best.line
    return best if outcome == GAVE_UP else replace(best, line=line, proved_shortest=True)


def _prove_by_bounded_searches(position: Position, best: Solution, positions: int) -> Solution:
    """Look for a shorter win, again and again, until a search runs out of positions."""
    weights, _ = _beams(position.rules.building, 1)[-1]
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

"""Finds deals that casual players win as often as one of the levels 1 to 6 calls for.

Each function tries one shuffle. It confirms a deal with new games, so that any luck which made the
deal look right does not count.
"""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.kernel.casual.simulator import RANDOM_PERCENT, SELECTORS, Model, Simulator
from winery.solver.kernel.dealing.swapping import (
    MORE_GAMES,
    ease,
    easier_deals,
    random_win_excess,
)
from winery.solver.rule_kinds import is_plain

_SCREENING_GAMES, _CONFIRMING_GAMES = 40, 300

_GENTLE_SCORE = 0.87
_GENTLE_WIN_RATE = 0.8
"""Four standard errors above the 70% that is promised."""

_SCREENING_TOLERANCE, _TOLERANCE = 0.08, 0.05
_QUIRKY_RANDOM_PERCENTS = (RANDOM_PERCENT, 25)


class Target(NamedTuple):
    win_rate: float
    """The mean of the selecting models."""
    min_quirky: float
    """The quirky model's least win rate, when it is careless in half of its games.

    This keeps out deals that reach `win_rate` only by suiting one way of playing. It was set for
    the plain games, and is not used for others.
    """


def gentle_deals(rules: Rules, random: Random) -> Iterator[Position]:
    """Deals that every selecting model usually wins."""
    for found, score in easier_deals(rules, random):
        if score >= _GENTLE_SCORE and ease(found, 4 * MORE_GAMES) >= _GENTLE_SCORE:
            simulator = Simulator(found.deal, random)
            if _needs_thought(simulator) and all(
                simulator.results(model, _CONFIRMING_GAMES).won >= _GENTLE_WIN_RATE
                for model in SELECTORS
            ):
                yield found.deal


def deals_won_at(target: Target, rules: Rules, random: Random) -> Iterator[Position]:
    """Deals on which the selecting models' mean win rate is near the target."""

    def is_too_easy(simulator: Simulator) -> bool:
        return _win_rate(simulator, _SCREENING_GAMES) > target.win_rate + _SCREENING_TOLERANCE

    for simulator, _ in easier_deals(rules, random, is_too_easy):
        if (
            _win_rate(simulator, _SCREENING_GAMES) >= target.win_rate - _SCREENING_TOLERANCE
            and (not is_plain(rules) or _quirky_win_rate(simulator) >= target.min_quirky)
            and abs(_win_rate(simulator, _CONFIRMING_GAMES) - target.win_rate) <= _TOLERANCE
            and _needs_thought(simulator)
        ):
            yield simulator.deal


def _win_rate(simulator: Simulator, games: int) -> float:
    return fmean(simulator.results(model, games).won for model in SELECTORS)


def _quirky_win_rate(simulator: Simulator) -> float:
    return fmean(
        simulator.results(Model.QUIRKY, _CONFIRMING_GAMES, percent).won
        for percent in _QUIRKY_RANDOM_PERCENTS
    )


def _needs_thought(simulator: Simulator) -> bool:
    return random_win_excess(simulator, _CONFIRMING_GAMES) == 0

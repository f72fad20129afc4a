"""Makes a deal that casual players win, by swapping cards in a shuffle while that helps them."""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from winery.engine.cards import Card
from winery.engine.deals import lay_out
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.answers import Solution
from winery.solver.kernel.casual.simulator import RANDOM_PERCENT, SELECTORS, Model, Simulator
from winery.solver.kernel.dealing.openings import survives_openings
from winery.solver.kernel.dealing.shuffles import biased_shuffle, looks_shuffled
from winery.solver.kernel.solving import shortest

_MIN_MOVES_ASIDE = 12
"""Moves of the shortest win that do not go home."""
_CONFIRMING_GAMES = 300
_MIN_WIN_RATE = 0.8
"""Four standard errors above the 70% that is promised."""
_MAX_RANDOM_WIN_RATE = 0.4

_MAX_SWAPS = 1500
"""How many swaps are tried on one shuffle before starting on another."""
_FEW_GAMES, _MORE_GAMES = 4, 24
"""Games for each model: to screen a swap, and to score one that passes."""
_CARELESS_PERCENT = 50
"""The percentage of random moves while improving a deal, so that it allows more mistakes."""
_GOOD_SCORE = 0.87
_SCREENING_MARGIN = 0.05
_SCORE_DECAY = 0.002
"""A score may have been luck, so each failure to beat it lowers it by this much."""


def make_gentle(rules: Rules, random: Random) -> tuple[Position, Solution]:
    while True:
        for position in _candidates(rules, random):
            if _has_gentle_win_rates(Simulator(position, random)) and survives_openings(position):
                par = shortest(position)
                if sum(move.to != HOME for move in par.line) >= _MIN_MOVES_ASIDE:
                    return position, par
                break


def _candidates(rules: Rules, random: Random) -> Iterator[Position]:
    """Hill-climb from one shuffle, and yield each deal whose score is high enough."""
    deck, best = biased_shuffle(rules, random), 0.0
    best_simulator = Simulator(lay_out(rules, deck), random)
    for _ in range(_MAX_SWAPS):
        best -= _SCORE_DECAY
        swapped = _swap(deck, best_simulator, random)
        simulator = Simulator(position := lay_out(rules, swapped), random)
        if (
            _progress(simulator, Model.DIGGER, 2) >= best - _SCREENING_MARGIN
            and _score(simulator, _FEW_GAMES) >= best - _SCREENING_MARGIN
            and looks_shuffled(position)
            and (score := _score(simulator, _MORE_GAMES) - _too_easy_penalty(simulator)) >= best
        ):
            deck, best_simulator, best = swapped, simulator, score
            if score >= _GOOD_SCORE and _score(simulator, 4 * _MORE_GAMES) >= _GOOD_SCORE:
                yield position


def _swap(deck: list[Card], simulator: Simulator, random: Random) -> list[Card]:
    """Swap a card that was free or needed when a game got stuck with any that was not home."""
    simulator.results(random.choice(SELECTORS), 1, _CARELESS_PERCENT)
    left, free_or_needed = simulator.last_loss()
    one, other = (deck.index(random.choice(cards or deck)) for cards in (free_or_needed, left))
    swapped = deck.copy()
    swapped[one], swapped[other] = deck[other], deck[one]
    return swapped


def _progress(
    simulator: Simulator, model: Model, games: int, random_percent: int = RANDOM_PERCENT
) -> float:
    """From 0 to 1. It counts cards home as well as wins, since at first no game is won."""
    return fmean(simulator.results(model, games, random_percent))


def _score(simulator: Simulator, games: int) -> float:
    """The quirky model has over half of the weight, since it plays differently in each game."""
    quirky = _progress(simulator, Model.QUIRKY, games)
    others = (model for model in SELECTORS if model is not Model.QUIRKY)
    rest = [_progress(simulator, model, games, _CARELESS_PERCENT) for model in others]
    return (quirky + fmean([quirky, *rest])) / 2


def _too_easy_penalty(simulator: Simulator) -> float:
    return max(0, simulator.results(Model.RANDOM, _MORE_GAMES).won - _MAX_RANDOM_WIN_RATE) / 2


def _has_gentle_win_rates(simulator: Simulator) -> bool:
    """It plays new games, so that any luck which made the deal a candidate does not count."""
    if simulator.results(Model.RANDOM, _CONFIRMING_GAMES).won > _MAX_RANDOM_WIN_RATE:
        return False
    return all(simulator.results(one, _CONFIRMING_GAMES).won >= _MIN_WIN_RATE for one in SELECTORS)

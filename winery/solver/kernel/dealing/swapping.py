"""Makes a shuffle easier for casual players, by swapping cards while that helps them."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean

from winery.engine.cards import Card
from winery.engine.deals import lay_out
from winery.engine.rules import Rules
from winery.solver.kernel.casual.simulator import RANDOM_PERCENT, SELECTORS, Model, Simulator
from winery.solver.kernel.dealing.shuffles import biased_shuffle, looks_shuffled

_MAX_RANDOM_WIN_RATE = 0.4

_MAX_SWAPS = 1500
"""How many swaps are tried on one shuffle."""
_FEW_GAMES, MORE_GAMES = 4, 24
"""Games for each model: to screen a swap, and to score one that passes."""
_CARELESS_PERCENT = 50
"""The percentage of random moves while improving a deal, so that it allows more mistakes."""
_SCREENING_MARGIN = 0.05
_SCORE_DECAY = 0.002
"""A score may have been luck, so each failure to beat it lowers it by this much."""


def easier_deals(
    rules: Rules, random: Random, is_too_easy: Callable[[Simulator], bool] = lambda _: False
) -> Iterator[tuple[Simulator, float]]:
    """Hill-climb from one shuffle, and yield the deal and its score after each kept swap."""
    deck, best = biased_shuffle(rules, random), 0.0
    best_simulator = Simulator(lay_out(rules, deck), random)
    for _ in range(_MAX_SWAPS):
        best -= _SCORE_DECAY
        swapped = _swap(deck, best_simulator, random)
        simulator = Simulator(position := lay_out(rules, swapped), random)
        if (
            _progress(simulator, Model.DIGGER, 2) >= best - _SCREENING_MARGIN
            and ease(simulator, _FEW_GAMES) >= best - _SCREENING_MARGIN
            and looks_shuffled(position)
            and (score := _score(simulator)) >= best
            and not is_too_easy(simulator)
        ):
            deck, best_simulator, best = swapped, simulator, score
            yield simulator, score


def _score(simulator: Simulator) -> float:
    return ease(simulator, MORE_GAMES) - random_win_excess(simulator, MORE_GAMES) / 2


def ease(simulator: Simulator, games: int) -> float:
    """From 0 to 1. The quirky model has over half of the weight, since its games differ most."""
    quirky = _progress(simulator, Model.QUIRKY, games)
    others = (model for model in SELECTORS if model is not Model.QUIRKY)
    rest = [_progress(simulator, model, games, _CARELESS_PERCENT) for model in others]
    return (quirky + fmean([quirky, *rest])) / 2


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


def random_win_excess(simulator: Simulator, games: int) -> float:
    """How much too often random moves win. A game with unseen cards may be won by luck."""
    if not simulator.deal.rules.is_open:
        return 0
    return max(0, simulator.results(Model.RANDOM, games).won - _MAX_RANDOM_WIN_RATE)

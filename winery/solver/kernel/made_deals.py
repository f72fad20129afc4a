"""Makes a deal of one of the levels 1 to 6, which are easier than nearly every shuffle.

Cards of a shuffle are swapped while that helps casual players. The deal is then confirmed with new
games, so that any luck which made it look right does not count.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

from winery.engine.analysis.finishing import blockers
from winery.engine.autoplay import safe_moves
from winery.engine.cards import ACE, DECK, KING, ORDERS, Card
from winery.engine.deals import lay_out
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.engine.taps import base_choices
from winery.solver.answers import Solution
from winery.solver.kernel.casual import RANDOM_PERCENT, SELECTORS, Simulator
from winery.solver.kernel.grading import survives_openings
from winery.solver.kernel.preferences import Model
from winery.solver.kernel.shortening import shortest
from winery.solver.rule_kinds import is_plain

_SORT_NOISE = 5
"""The standard deviation, in ranks, of the noise added when sorting a pile."""
_MAX_DESCENDING = 0.7
"""The share of cards that lie on a higher one. In a true shuffle it is 0.47."""
_MAX_BUILT = 6
_MAX_AUTOPLAYED = 4
_MIN_BLOCKERS = 11


def _biased_shuffle(rules: Rules, random: Random) -> list[Card]:
    """Return a deck that deals low cards somewhat nearer the tops of face-up piles."""
    while True:
        deck = random.sample(DECK, len(DECK))
        # The aces that start at home come first, so that the rest fall in the intended piles.
        aces = [card for card in deck if card.rank == ACE][: rules.aces_home]
        deck = aces + [card for card in deck if card not in aces]
        order = ORDERS[random.randint(ACE, KING) if rules.chooses_base else ACE]
        for pile in range(rules.piles * rules.is_open):
            places = slice(len(aces) + pile, len(deck) - rules.cells, rules.piles)
            deck[places] = sorted(
                deck[places], key=lambda c: random.gauss(-order[c.rank], _SORT_NOISE)
            )
        if looks_shuffled(lay_out(rules, deck)):
            return deck


def looks_shuffled(position: Position) -> bool:
    """Whether no pile is in order, few cards are built or go home, and enough block others.

    A deal with unseen cards shows too little to be judged.
    """
    if not position.rules.is_open:
        return True
    position = position.after(base_choices(position)[:1])
    orders = [list(map(position.order, pile)) for pile in position.piles]
    pairs = [pair for pile in position.piles for pair in pairwise(pile)]
    bases = position.rules.bases
    return (
        sum(position.order(card) < position.order(under) for under, card in pairs)
        <= _MAX_DESCENDING * len(pairs)
        and sum(under in bases[card] for under, card in pairs) <= _MAX_BUILT
        and not any(map(_is_sorted, orders))
        and sum(len(blockers(pile, position.base)) for pile in position.piles) >= _MIN_BLOCKERS
        and len(safe_moves(position)) <= _MAX_AUTOPLAYED
    )


def _is_sorted(orders: list[int]) -> bool:
    return len(orders) > 3 and orders == sorted(orders, reverse=True)


_MAX_RANDOM_WIN_RATE = 0.4

_MAX_SWAPS = 1500
"""How many swaps are tried on one shuffle."""
_FEW_GAMES, _MORE_GAMES = 4, 24
"""Games for each model: to screen a swap, and to score one that passes."""
_CARELESS_PERCENT = 50
"""The percentage of random moves while improving a deal, so that it allows more mistakes."""
_SCREENING_MARGIN = 0.05
_SCORE_DECAY = 0.002
"""A score may have been luck, so each failure to beat it lowers it by this much."""


def _easier_deals(
    rules: Rules, random: Random, is_too_easy: Callable[[Simulator], bool] = lambda _: False
) -> Iterator[tuple[Simulator, float]]:
    """Hill-climb from one shuffle, and yield the deal and its score after each kept swap."""
    deck, best = _biased_shuffle(rules, random), 0.0
    best_simulator = Simulator(lay_out(rules, deck), random)
    for _ in range(_MAX_SWAPS):
        best -= _SCORE_DECAY
        swapped = _swap(deck, best_simulator, random)
        simulator = Simulator(position := lay_out(rules, swapped), random)
        if (
            _progress(simulator, Model.DIGGER, 2) >= best - _SCREENING_MARGIN
            and _ease(simulator, _FEW_GAMES) >= best - _SCREENING_MARGIN
            and looks_shuffled(position)
            and (score := _score(simulator)) >= best
            and not is_too_easy(simulator)
        ):
            deck, best_simulator, best = swapped, simulator, score
            yield simulator, score


def _score(simulator: Simulator) -> float:
    return _ease(simulator, _MORE_GAMES) - _random_win_excess(simulator, _MORE_GAMES) / 2


def _ease(simulator: Simulator, games: int) -> float:
    """Score a deal from 0 to 1. The quirky model counts most, since its games differ most."""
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
    """Score a model from 0 to 1, by cards home as well as wins, since at first none is won."""
    return fmean(simulator.results(model, games, random_percent))


def _random_win_excess(simulator: Simulator, games: int) -> float:
    """Return how much too often random moves win. With unseen cards, luck may win."""
    if not simulator.deal.rules.is_open:
        return 0
    return max(0, simulator.results(Model.RANDOM, games).won - _MAX_RANDOM_WIN_RATE)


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


def _gentle_deals(rules: Rules, random: Random) -> Iterator[Position]:
    """Yield deals that every selecting model usually wins."""
    for found, score in _easier_deals(rules, random):
        if score >= _GENTLE_SCORE and _ease(found, 4 * _MORE_GAMES) >= _GENTLE_SCORE:
            simulator = Simulator(found.deal, random)
            if _needs_thought(simulator) and all(
                simulator.results(model, _CONFIRMING_GAMES).won >= _GENTLE_WIN_RATE
                for model in SELECTORS
            ):
                yield found.deal


def _deals_won_at(target: Target, rules: Rules, random: Random) -> Iterator[Position]:
    """Yield deals on which the selecting models' mean win rate is near the target."""

    def is_too_easy(simulator: Simulator) -> bool:
        return _win_rate(simulator, _SCREENING_GAMES) > target.win_rate + _SCREENING_TOLERANCE

    for simulator, _ in _easier_deals(rules, random, is_too_easy):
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
    return _random_win_excess(simulator, _CONFIRMING_GAMES) == 0


GENTLE_LEVEL = 1
TARGETS = {
    2: Target(win_rate=0.78, min_quirky=0.77),
    3: Target(win_rate=0.63, min_quirky=0.65),
    4: Target(win_rate=0.48, min_quirky=0.52),
    5: Target(win_rate=0.33, min_quirky=0.37),
    6: Target(win_rate=0.17, min_quirky=0.20),
}

_MIN_MOVES_ASIDE = 12
"""Moves of the shortest win that do not go home."""


def make_deal(rules: Rules, level: int, seed: str) -> tuple[Position, Solution]:
    """Return a deal of this level and its par, which is proved if the game `is_plain`."""
    random = Random(seed)
    while True:
        if level == GENTLE_LEVEL:
            candidates = _gentle_deals(rules, random)
        else:
            candidates = _deals_won_at(TARGETS[level], rules, random)
        if position := next(filter(survives_openings, candidates), None):
            par = shortest(position)
            moves_aside = sum(move.to != HOME for move in par.line)
            if (par.proved_shortest or not is_plain(rules)) and moves_aside >= _MIN_MOVES_ASIDE:
                return position, par

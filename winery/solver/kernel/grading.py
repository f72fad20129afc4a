"""Judges how hard a winnable deal is."""

from collections import Counter
from functools import cache
from random import Random
from statistics import fmean, geometric_mean

from winery.engine.cards import DECK
from winery.engine.position import Position
from winery.solver.answers import Difficulty, Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.casual import SELECTORS, Simulator
from winery.solver.kernel.solving import search_for_win, verdict
from winery.solver.rule_kinds import is_plain

OPENING_TAPS = 4
_OPENING_GAMES = 32
_OPENING_BUDGET = 20_000


def survives_openings(position: Position) -> bool:
    """Whether a deal can still be won after the first moves that casual players are likely to make.

    A win must be found after each model's commonest opening, and after 90% of the openings when
    each is cut one tap short. Requiring all would leave Fortress with almost no easy deals.
    """
    simulator = Simulator(position, Random(0))

    @cache
    def is_winnable(taps: tuple[int, ...]) -> bool:
        return verdict(simulator.replay(taps).position, _OPENING_BUDGET) is Verdict.WINNABLE

    shorter = []
    for model in SELECTORS:
        openings = [
            simulator.taps(model, random_percent=0)[:OPENING_TAPS] for _ in range(_OPENING_GAMES)
        ]
        if not is_winnable(Counter(openings).most_common(1)[0][0]):
            return False
        shorter += [taps[: OPENING_TAPS - 1] for taps in openings]
    return 10 * sum(map(is_winnable, shorter)) >= 9 * len(shorter)


SHORT_SIGHTED = Weights(not_home=10, unbuilt=4, in_cell=8, pile_in_use=8, over_needed=3, noise=16)
"""Prefers cards home, built piles, free space and uncovering needed cards, with some noise."""
_EFFORT_GAMES = 16
_BASE_BUDGET = 50_000
_MOST_CASUAL_WINS = 0.12
DEALING_BUDGET = 100_000


def effort(position: Position) -> float:
    """Return the geometric mean of a short-sighted search's wrong turns before it wins.

    A search would know any face-down cards, so there it is the cards that casual players leave.
    """
    if not position.rules.is_open:
        simulator = Simulator(position, Random(0))
        return len(DECK) * (1 - fmean(simulator.results(one, 100).home for one in SELECTORS))
    if not position.has_base:
        position = search_for_win(position, _BASE_BUDGET).searcher.position
    searcher = Searcher(position)
    limits = (Limits(50_000, seed=seed << 52) for seed in range(_EFFORT_GAMES))
    return geometric_mean(
        1 + searcher.wrong_turns(searcher.run(SHORT_SIGHTED, limit)) for limit in limits
    )


def grade(position: Position) -> Difficulty:
    """Return a winnable deal's quartile by effort, but never easy if its openings lose."""
    by_effort = calibration(position.rules).grade(effort(position))
    if by_effort is Difficulty.EASY and not survives_openings(position):
        return Difficulty.MEDIUM
    return by_effort


def suits_numbered_levels(position: Position) -> bool:
    """Whether a short search wins the deal, and it is not too easy for level 7."""
    if not is_plain(position.rules):
        simulator = Simulator(position, Random(0))
        if fmean(simulator.results(one, 25).won for one in SELECTORS) > _MOST_CASUAL_WINS:
            return False
    return verdict(position, DEALING_BUDGET) is Verdict.WINNABLE

"""Long sweeps are marked slow. A small sample of each runs by default."""

import pytest

from winery.engine.rules import GAMES
from winery.solver.rule_kinds import is_plain

PLAIN_GAMES = [rules for rules in GAMES.values() if is_plain(rules)]
ONE_OF_EACH_KIND = ("winery", "fortress", "castles-end", "klondike")
"""Games with cells, with building in suit, with a chosen base, and with a stock."""


def slow(*values, **options):
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def sample_and_sweep(name, sample, sweep):
    """Run a test at both sizes."""
    sizes = [pytest.param(sample, id="sample"), slow(sweep, id="sweep")]
    return pytest.mark.parametrize(name, sizes)


def every_game_sampled(*sample, games=None):
    """Run a test on every game, but by default only on those named."""
    games = games or GAMES.values()
    cases = [(pytest.param if one.id in sample else slow)(one, id=one.id) for one in games]
    return pytest.mark.parametrize("rules", cases)

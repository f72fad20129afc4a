"""Long sweeps are marked slow. A small sample of each runs by default."""

import pytest

from winery.engine.rules import GAMES


def slow(*values, **options):
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def sample_and_sweep(name, sample, sweep):
    """Run a test at both sizes."""
    sizes = [pytest.param(sample, id="sample"), slow(sweep, id="sweep")]
    return pytest.mark.parametrize(name, sizes)


def every_game_sampled(*sample):
    """Run a test on every game, but by default only on those named."""
    cases = [(pytest.param if id_ in sample else slow)(one, id=id_) for id_, one in GAMES.items()]
    return pytest.mark.parametrize("rules", cases)

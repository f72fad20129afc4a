"""Decorators that run a test on a small sample by default, and on everything when marked slow."""

import pytest
from hypothesis import HealthCheck, given, settings


def sweep(name, *, sample, full):
    """Parametrize a test twice: with `sample`, and with `full` under the `slow` marker."""
    slow = pytest.param(full, id="full", marks=pytest.mark.slow)
    return pytest.mark.parametrize(name, [pytest.param(sample, id="sample"), slow])


def for_examples(*strategies):
    """Like Hypothesis's `given`, with 20 examples by default and 100 under the `slow` marker."""

    def decorate(check):
        @sweep("count", sample=20, full=100)
        def test(count):
            # A loaded machine must not fail a test by generating its examples slowly.
            options = settings(max_examples=count, suppress_health_check=[HealthCheck.too_slow])
            options(given(*strategies)(check))()

        return test

    return decorate

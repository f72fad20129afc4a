from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st

from winery.data.modes.daily import DAILIES, Result
from winery.play.modes.daily.scoring import points, total_score

MONDAY, PAR = date(2026, 3, 2), 80


def result(daily, day, moves=None, assisted=False, cards_home=0):
    """It is a win if it has moves."""
    found = Result(1, daily, MONDAY + timedelta(day), 1, bool(moves), assisted, cards_home)
    found = replace(found, moves=moves or 0)
    return replace(found, points=points(found, PAR))


@pytest.mark.parametrize(
    ("day", "score"),
    [
        ([], 0),
        ([(None, False, 51), (None, False, 20)], 29),
        ([(80, True), (80, True)], 40),
        ([(2000,), (80, True), (None, False, 51)], 50),
        ([(100,), (80,)], 120),
        ([(80,), (2000,), (2000,)], 140),
        ([(52,), (80,), (80,)], 150),
    ],
)
def test_a_day_is_its_best_daily_and_twenty_for_each_other_unassisted_win(day, score):
    assert (
        total_score(result(id_, 0, *one) for id_, one in zip(DAILIES, day, strict=False)) == score
    )


def test_a_week_is_its_best_five_days_and_longer_periods_add_weeks():
    results = [result("gentle", day, 160 - 10 * day) for day in range(8)]
    assert [total_score(results[:days]) for days in (7, 8)] == [80 + 73 + 67 + 62 + 57, 339 + 89]


WIN = st.tuples(st.integers(52, 2000), st.booleans())


@seed(1)
@given(st.tuples(WIN, WIN, WIN), st.tuples(WIN, WIN, WIN, WIN), st.permutations(range(7)))
@example([(52, False)] * 3, [(2000, True)] * 4, range(7))
def test_one_days_play_never_beats_four_days_wins(at_once, spread, days):
    one_day = [result(id_, days[0], *win) for id_, win in zip(DAILIES, at_once, strict=True)]
    four_days = [result("gentle", day, *win) for day, win in zip(days, spread, strict=False)]
    assert total_score(one_day) < total_score(four_days)

from datetime import date, timedelta
from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winery.data.modes.daily import Result
from winery.play.modes.daily.scoring import points, weekly_scores
from winery.play.server.divisions import cut, strength

MONDAY = date(2026, 3, 2)


def result(daily, day=0, **figures):
    found = Result(1, daily, MONDAY + timedelta(days=day), 1, **figures)
    return Result(**vars(found) | {"points": points(found, 80)})


def test_strength_is_the_average_of_earlier_weeks():
    gentle = [result("gentle", day, won=True, moves=100 + 10 * day) for day in range(8)]
    results = [*gentle, result("winery", 6, won=True, moves=100), result("winery", cards_home=9)]
    next_monday = MONDAY + timedelta(days=7)
    scores = weekly_scores(results)
    assert scores == {MONDAY: 100 + 80 + 73 + 67 + 62, next_monday: 50}
    assert [strength(scores, MONDAY + timedelta(weeks=n)) for n in range(3)] == [0, 382, 216]


@pytest.mark.slow
@given(st.integers(12, 400), st.randoms())
def test_a_cut_has_six_to_twelve_in_each_division_and_lifts_every_winner(count, random):
    shuffled = random.sample(range(count), count)
    last_week = cut(shuffled, {})
    winners = {n: ids[: random.randint(1, 2)] for n, ids in enumerate(last_week, 1)}
    divisions = cut(range(count), winners)
    assert sorted(chain(*divisions)) == list(range(count))
    assert all(6 <= len(division) <= 12 for division in divisions)
    now_in = {id_: n for n, ids in enumerate(divisions, 1) for id_ in ids}
    assert all(now_in[id_] <= max(n - 1, 1) for n, ids in winners.items() for id_ in ids)
    others = [id_ for id_ in range(count) if id_ not in set(chain(*winners.values()))]
    assert all(now_in[stronger] <= now_in[weaker] for stronger, weaker in pairwise(others))


def test_eleven_are_too_few_for_two():
    assert [list(map(len, cut(range(n), {}))) for n in (1, 11, 12, 20, 21)] == [
        [1],
        [11],
        [6, 6],
        [10, 10],
        [7, 7, 7],
    ]

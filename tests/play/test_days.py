from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winery.data.modes.daily import Result
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, day_of, days_in_a_row
from winery.play.calendar.typed_times import read_day
from winery.play.modes.daily.scoring import day_score, points

TODAY = date(2026, 3, 18)


@pytest.mark.parametrize(
    "text",
    [
        *["2026-03-17", "2026/3/17", "20260317", "17/03/2026", "3/17/26", "17.3.2026", "17/3"],
        *["17 March 2026", "March 17th, 2026", "17 mar", "the 17th of March", "Tue, 17 Mar 2026"],
        *[" Yesterday. ", "tuesday", "last Tue", "1 day ago", "２０２６－０３－１７", "17-Mar-26"],
    ],
)
def test_the_usual_spellings_of_a_date(text):
    assert read_day(text, TODAY) == date(2026, 3, 17)


def test_a_date_with_no_year_is_the_latest_such_day():
    assert read_day("31 Dec", date(2026, 1, 2)) == date(2025, 12, 31)
    assert read_day("3/3/2026", TODAY) == date(2026, 3, 3)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("01/02/2026", "could be 2 January 2026 or 1 February 2026"),
        ("tomorrow", "19 March 2026 is in the future"),
        ("20 March 2026", "20 March 2026 is in the future"),
        ("1999-12-31", "too early"),
        ("2026-02-30", "“2026-02-30” is not a date"),
        ("soon", "“soon” is not a date"),
    ],
)
def test_a_date_that_will_not_do_is_refused_by_name(text, sentence):
    with pytest.raises(Refusal, match=sentence):
        read_day(text, TODAY)


CHRISTMAS = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("1 March", "2026-03-01"),
        ("Sept 5", "2026-09-05"),
        ("25 Dec", "2026-12-25"),
        ("26 Dec", "2025-12-26"),
        ("29 Feb", "2024-02-29"),
        ("24th", "2026-12-24"),
        ("the 31st", "2026-10-31"),
        ("a week ago", "2026-12-18"),
        ("two weeks ago", "2026-12-11"),
        ("3 months ago", "2026-09-25"),
        ("the day before yesterday", "2026-12-23"),
        ("Friday", "2026-12-25"),
        ("Saturday", "2026-12-19"),
        ("last Friday", "2026-12-18"),
        ("last Thursday", "2026-12-24"),
        ("last week", "2026-12-18"),
        ("last month", "2026-11-25"),
        ("Fri 3/4", "2026-04-03"),
        ("2026-03-04", "2026-03-04"),
        ("2026 Mar 4", "2026-03-04"),
        ("2026-03-04T12:30:00Z", "2026-03-04"),
        ("March 4, 2026 at 9:15 PM", "2026-03-04"),
    ],
)
def test_a_date_is_the_latest_such_day_that_has_passed(text, day):
    assert read_day(text, CHRISTMAS) == date.fromisoformat(day)


def test_two_readings_of_a_date_are_both_offered_and_both_past():
    with pytest.raises(Refusal) as refusal:
        read_day("3/4", CHRISTMAS)
    assert str(refusal.value) == (
        "“3/4” could be 4 March 2026 or 3 April 2026; write the month as a word."
    )


def test_a_reading_that_is_still_to_come_does_not_count():
    assert read_day("3/4/2026", TODAY) == date(2026, 3, 4)


@pytest.mark.parametrize(
    "text",
    ["March", "March 2026", "2026", "30 Feb", "32nd", "5 pm", "260317", "9999 years ago", ""],
)
def test_what_names_no_one_day_is_refused(text):
    with pytest.raises(Refusal) as refusal:
        read_day(text, CHRISTMAS)
    assert str(refusal.value) == f"“{text}” is not a date I can read; try 2026-12-24 or yesterday."


@given(st.text("0123456789 /-.marchdyago²", max_size=14))
def test_reading_a_date_gives_a_past_day_or_a_refusal(text):
    with suppress(Refusal):
        assert read_day(text, TODAY) <= TODAY


def test_a_day_is_the_same_moment_everywhere():
    moment = datetime(2026, 3, 8, 19, 30, tzinfo=ZoneInfo("America/New_York"))
    assert (
        day_of(moment)
        == day_of(moment.astimezone(ZoneInfo("Pacific/Auckland")))
        == date(2026, 3, 8)
    )


@pytest.mark.parametrize(
    ("ago", "expected"),
    [([], 0), ([0, 1], 2), ([1, 2], 2), ([2, 3, 4], 0), ([0, 2, 3], 1)],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(ago, expected):
    assert days_in_a_row({TODAY - days * DAY for days in ago}, TODAY) == expected


def result(**figures):
    return Result(1, "winery", TODAY, 1, **figures)


@pytest.mark.parametrize(
    ("figures", "expected"),
    [
        ({"won": True, "moves": 80}, 100),
        ({"won": True, "moves": 100}, 80),
        ({"won": True, "moves": 500}, 50),
        ({"won": True, "moves": 80, "assisted": True}, 40),
        ({"cards_home": 26}, 15),
        ({"cards_home": 0}, 0),
    ],
)
def test_points_at_a_par_of_80(figures, expected):
    assert points(result(**figures), 80) == expected


def test_a_day_ranks_by_moves_undos_time_then_assisted_then_cards_home():
    order = [
        result(won=True, moves=80, undos=9000, seconds=108_000),
        result(won=True, moves=81, undos=0, seconds=108_000),
        result(won=True, moves=81, undos=1, seconds=1),
        result(won=True, moves=81, undos=1, seconds=2),
        result(won=True, moves=2000, undos=10**7, seconds=108_000),
        result(won=True, moves=52, assisted=True),
        result(won=True, moves=2000, assisted=True),
        result(cards_home=51),
        result(cards_home=0),
    ]
    scores = [day_score(one) for one in order]
    assert scores == sorted(set(scores), reverse=True)

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from winery.engine.errors import Refusal
from winery.play.calendar.typed_times import find_start

NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 3, 6, 15, tzinfo=NEW_YORK).astimezone(UTC)
"""A Friday, two days before the clocks go forward."""


@pytest.mark.parametrize(
    ("start", "spellings"),
    [
        (
            "Fri 06 15:20",
            ["in 20 minutes", "20m", "In 20 mins.", "20 min from now", "15:20", "3:20 PM"],
        ),
        ("Fri 06 16:30", ["in 1h30m", "in an hour and 30 minutes", "1.5 hours", "at 4.30pm"]),
        (
            "Fri 06 20:00",
            ["friday 8pm", "8 p.m.", "tonight at 8", "Fri, 20:00", "8pm today", "２０:００"],
        ),
        ("Sat 07 00:00", ["midnight", "tonight at midnight", "tonight at 12"]),
        ("Sat 07 00:30", ["tonight 00:30", "tonight at 12:30"]),
        ("Sat 07 01:00", ["tonight at 1", "tonight 01:00", "1am tonight"]),
        ("Fri 06 16:00", ["tonight at 4", "tonight 16:00"]),
        ("Sat 07 12:00", ["noon", "tomorrow at noon", "2026-03-07 12:00"]),
        ("Sun 08 09:00", ["sunday 9am", "sun 09:00"]),
        ("Sun 08 16:00", ["in 2 days"]),
        ("Fri 13 14:00", ["friday 2pm"]),
    ],
)
def test_a_start_as_people_say_it(start, spellings):
    read = [
        f"{find_start(text, NOW, NEW_YORK).moment.astimezone(NEW_YORK):%a %d %H:%M}"
        for text in spellings
    ]
    assert read == [start] * len(spellings)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("friday 8", "morning or evening"),
        ("today 9am", "already passed"),
        ("in 8 days", "over a week"),
        ("in 99999999999999999999 weeks", "over a week"),
        ("soon", "cannot read"),
        ("25:00", "cannot read"),
        ("8pm XYZ", "cannot read"),
    ],
)
def test_a_start_that_will_not_do_is_refused_for_its_reason(text, why):
    with pytest.raises(Refusal, match=why):
        find_start(text, NOW, NEW_YORK)

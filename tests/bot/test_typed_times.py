"""What the bot shows of a typed time, date or zone. It is Monday 2 March 2026, 12:00 UTC."""

from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from tests.organising import manager
from winery.data.tables import races

pytestmark = pytest.mark.slow


async def starts(room):
    async with room.services.database.read() as connection:
        return list(await connection.scalars(sa.select(races.c.scheduled_at)))


async def suggested(person, command, option, typed):
    choices = await person.actor.autocomplete(person.channel, f"winery {command}", option, typed)
    return [(choice["name"], choice["value"]) for choice in choices]


async def test_options_show_their_reading_while_one_types(one):
    await one.slash("settings", timezone="Munich")
    assert await suggested(one, "race", "start", "in 20") == [("Mon 2 Mar 13:20 · Berlin", "in 20")]
    assert await suggested(one, "race", "start", "friday 8") == [
        ("Fri 6 Mar 08:00 · Berlin", "2026-03-06 08h00"),
        ("Fri 6 Mar 20:00 · Berlin", "2026-03-06 20h00"),
    ]
    assert await suggested(one, "daily", "date", "gestern") == [("Sun 1 Mar 2026", "2026-03-01")]
    assert await suggested(one, "daily", "date", "-1") == [
        ("“-1” is not a date I can read; try 2026-03-01 or yesterday.", "-1")
    ]
    assert await suggested(one, "settings", "timezone", "GMT-5") == [
        ("Mon 07:00 · UTC-5", "Etc/GMT+5")
    ]


async def test_an_unclear_start_is_picked_with_a_button(room, one):
    await one.slash("settings", timezone="UTC")
    question = await one.slash("race", game="fortress", start="friday midnight")
    assert (question.private, await starts(room)) == (True, [])
    lobby = await one.press(question, "Sat 7 Mar 00:00")
    assert (lobby.private, await starts(room)) == (False, [datetime(2026, 3, 7, tzinfo=UTC)])


async def test_an_unclear_start_in_the_lobbys_form_is_picked_too(room, one):
    await one.slash("settings", timezone="UTC")
    form = await one.press(await one.slash("race", game="fortress"), "More", "Schedule")
    await one.press(await one.submit(form, "in 2"), "Mon 2 Mar 14:00")
    assert await starts(room) == [datetime(2026, 3, 2, 14, tzinfo=UTC)]


async def test_an_unclear_race_night_is_picked_too(room):
    admin = await manager(room)
    form = await admin.press(await admin.slash("setup"), "Start a race night")
    await admin.press(await admin.submit(form, "friday 8"), "Fri 6 Mar 20:00")
    assert await starts(room) == [datetime(2026, 3, 6, 20, tzinfo=UTC)]


async def test_someone_with_no_zone_is_told_which_was_used_and_theirs_moves_the_race(room, one):
    notice = await one.slash("race", game="fortress", start="11pm")
    assert notice.private
    assert notice.text == (
        "You have chosen no time zone, so I read that as **Mon 2 Mar 23:00** in **UTC** time. "
        "If yours is different, pick it here and I will move the start."
    )
    await one.choose(notice, "Mon 07:00 · New York")
    assert await starts(room) == [datetime(2026, 3, 3, 4, tzinfo=UTC)]
    assert await suggested(one, "race", "start", "11pm") == [("Mon 2 Mar 23:00 · New York", "11pm")]


async def test_an_unclear_zone_or_date_is_picked_with_a_button(one):
    await one.press(await one.slash("settings", timezone="IST"), "Mon 17:30 · Kolkata")
    assert await suggested(one, "race", "start", "in 20") == [
        ("Mon 2 Mar 17:50 · Kolkata", "in 20")
    ]
    question = await one.slash("daily", game="fortress", date="1/2")
    assert [question.button(day)["custom_id"] for day in ("2 January 2026", "1 February 2026")] == [
        "1:daily:0:0:fortress 2026-01-02",
        "1:daily:0:0:fortress 2026-02-01",
    ]

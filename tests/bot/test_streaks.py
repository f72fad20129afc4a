"""A streak is broken only by a day that could have been played."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.dailies import win
from tests.organising import MONDAY, manager, score
from winery.data.installation import Outage, load_outages
from winery.data.posts import latest_day_post
from winery.play.calendar.days import DAY
from winery.play.players.achievements import read_streak
from winery.play.runtime.outages import days_down, note_running
from winery.play.server.day_post import current_day_post


@pytest.mark.slow
@pytest.mark.both_databases
@pytest.mark.parametrize(("is_down", "days"), [(True, 6), (False, 1)])
async def test_a_day_when_the_bot_was_down_breaks_no_streak(room, one, is_down, days):
    await manager(room)
    for day in range(6):
        if day < 5:
            await win(one)
        for _ in range(2):
            if day < 5 or not is_down:
                await note_running(room.services)
            await room.wait(hours=12)
    await room.restart()
    await note_running(room.services)
    assert ("🔥 6-day streak" in (await win(one)).text) == is_down
    assert (await streak(room, one), await server_streak(room)) == (days, days)


async def streak(room, person):
    async with room.services.database.read() as connection:
        return (await read_streak(connection, person.id, room.clock().date())).current


async def server_streak(room):
    await room.recaps()
    async with room.services.database.read() as connection:
        (post_id,) = await latest_day_post(connection, room.guild.id)
    return (await current_day_post(room.services, post_id)).streak


@pytest.mark.parametrize(
    ("zone", "began", "ended", "days"),
    [
        ("UTC", (3, 7), (3, 22), [3]),
        ("UTC", (3, 9), (4, 21), []),
        ("UTC", (2, 12), (5, 12), [3, 4]),
        ("Asia/Tokyo", (3, 7), (3, 22), []),
        ("Asia/Tokyo", (2, 22), (3, 14), [3]),
    ],
)
def test_a_day_is_down_if_its_waking_hours_were(zone, began, ended, days):
    outage = Outage(*(datetime(2026, 3, *one, tzinfo=UTC) for one in (began, ended)))
    assert sorted(day.day for day in days_down([outage], ZoneInfo(zone))) == days


@pytest.mark.both_databases
@pytest.mark.parametrize("wrong_by", [400, -400])
async def test_a_wrong_clock_leaves_no_outage(room, wrong_by):
    start = room.clock()
    for days in (0, wrong_by, 0, 0.5, 2):
        room.clock.time = start + days * DAY
        await note_running(room.services)
    async with room.services.database.read() as connection:
        assert await load_outages(connection) == [(start + DAY / 2, start + 2 * DAY)]


@pytest.mark.parametrize(("hours", "days"), [(1, 0), (16.5, 1)], ids=["08:00", "23:30"])
async def test_an_hour_lost_to_a_move_excuses_only_a_day_that_it_ended(room, one, hours, days):
    await one.slash("settings", timezone="New York")
    await score(one, MONDAY - DAY, 90)
    await room.wait(hours=hours)
    await one.slash("settings", timezone="Halifax")
    await room.wait(hours=24 - hours)
    assert await streak(room, one) == days

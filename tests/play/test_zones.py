"""Everyone's own midnight."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.players import ONE, TWO, win_at_par
from winery.data.game.games import ModeName
from winery.data.modes.daily import FORTRESS_DAILY
from winery.engine.errors import Refusal
from winery.engine.notation.board_text import write_board
from winery.engine.rules import FORTRESS
from winery.play.calendar.days import DAY, closing_time
from winery.play.calendar.typed_times import read_day
from winery.play.calendar.zone_names import read_zone
from winery.play.game.actions import GiveUp
from winery.play.game.seats import act
from winery.play.modes import solo
from winery.play.modes.daily.attempts import open_daily
from winery.play.players.achievements import streak_of
from winery.play.players.membership import record_visit
from winery.play.players.personal_data import erase
from winery.play.players.settings import set_zone, zone_in_force
from winery.play.players.stats import read_stats
from winery.play.runtime.upkeep import delete_expired
from winery.play.server.settings import set_up

MONDAY = date(2026, 3, 2)
EAST, WEST = "Pacific/Kiritimati", "Pacific/Pago_Pago"


def at(zone, day, hour):
    return datetime(2026, 3, day, hour, tzinfo=ZoneInfo(zone)).astimezone(UTC)


@pytest.mark.both_databases
async def test_seven_california_days_across_the_clock_change_are_seven(services, clock):
    await set_zone(services, ONE, "America/Los_Angeles")
    for day in range(4, 11):
        clock.time = at("America/Los_Angeles", day, 8 if day % 2 else 21)
        await open_daily(services, ONE, FORTRESS_DAILY)
        await win_at_par(services, ONE)
    stats = await read_stats(services, ONE, ONE.id)
    assert ([day.day for day in stats.days_won], stats.streak.current) == (list(range(4, 11)), 7)
    assert stats.streak.has_saved_day


@pytest.mark.parametrize(
    ("zone", "day", "closes"),
    [
        ("UTC", "2026-03-02", "2026-03-03 06:00"),
        ("Asia/Kolkata", "2026-03-02", "2026-03-03 00:30"),
        ("Asia/Kathmandu", "2026-03-02", "2026-03-03 00:15"),
        (EAST, "2026-03-02", "2026-03-02 16:00"),
        (WEST, "2026-03-02", "2026-03-03 17:00"),
        ("America/New_York", "2026-03-07", "2026-03-08 11:00"),
        ("America/New_York", "2026-03-08", "2026-03-09 10:00"),
        ("America/Santiago", "2026-09-05", "2026-09-06 10:00"),
    ],
)
def test_a_day_closes_six_real_hours_after_its_local_end(zone, day, closes):
    assert f"{closing_time(date.fromisoformat(day), ZoneInfo(zone)):%Y-%m-%d %H:%M}" == closes


async def test_a_date_is_one_deal_on_both_sides_of_the_date_line(services, clock):
    await set_zone(services, ONE, EAST)
    await set_zone(services, TWO, WEST)
    clock.time = at(EAST, 3, 0)
    early = (await open_daily(services, ONE, FORTRESS_DAILY)).game
    with pytest.raises(Refusal, match="3 March 2026, which has not begun for you"):
        await solo.import_game(services, TWO, write_board(early.position), FORTRESS)
    clock.time = at(WEST, 3, 23)
    late = (await open_daily(services, TWO, FORTRESS_DAILY)).game
    assert (late.day, late.position, late.mode) == (early.day, early.position, ModeName.DAILY)


async def test_the_zone_is_ones_own_or_else_that_of_the_first_server(services):
    await record_visit(services, ONE)
    await record_visit(services, replace(ONE, server_id=10))
    await set_up(services, 10, zone=WEST)
    zones = [await zone_in_force(services, ONE)]
    await set_up(services, ONE.server_id, zone=EAST)
    zones.append(await zone_in_force(services, ONE))
    await set_zone(services, ONE, "Asia/Kolkata")
    zones.append(await zone_in_force(services, ONE))
    assert [zone.key for zone in zones] == ["UTC", EAST, "Asia/Kolkata"]


@pytest.mark.parametrize("erases", [False, True])
@pytest.mark.parametrize("practises", [False, True])
async def test_moving_west_buys_no_second_attempt_and_no_day_already_practised(
    services, clock, practises, erases
):
    clock.time = at("UTC", 3, 7) if practises else at("UTC", 2, 12)
    first = (await open_daily(services, ONE, FORTRESS_DAILY, MONDAY)).game
    await act(services, ONE, GiveUp())
    if erases:
        await erase(services, ONE)
    clock.time = at("UTC", 3, 10)
    await delete_expired(services)
    await set_zone(services, ONE, WEST)
    again = (await open_daily(services, ONE, FORTRESS_DAILY, MONDAY)).game
    assert again.day == MONDAY
    assert again.id == first.id or again.mode is ModeName.SOLO


async def test_moving_west_does_not_stretch_an_attempt(services, clock):
    await open_daily(services, ONE, FORTRESS_DAILY)
    clock.time = at("UTC", 3, 7)
    await set_zone(services, ONE, WEST)
    assert (await win_at_par(services, ONE)).context.result.points == 0


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ("xxxxxx.x", (1, 6, False)),
        ("xxxxxxx.x", (8, 8, False)),
        ("xxxxxxx..", (7, 7, False)),
        ("xxxxxxx..x", (1, 7, False)),
        ("xxxxxxx.xxxxxxx", (14, 14, True)),
        ("xxxxxxx.x.x", (1, 8, False)),
    ],
)
def test_a_week_of_play_earns_one_saved_day(days, expected):
    kept = {MONDAY + n * DAY for n, mark in enumerate(days) if mark == "x"}
    assert streak_of(kept, MONDAY + (len(days) - 1) * DAY)[:3] == expected


def test_a_weekday_named_on_that_weekday_is_today_unless_it_is_last():
    assert read_day("monday", MONDAY) == MONDAY
    assert read_day("last monday", MONDAY) == MONDAY - timedelta(days=7)


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("America/New_York", "America/New_York"),
        (" new york. ", "America/New_York"),
        ("EST", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("europe/LONDON", "Europe/London"),
        ("UTC+2", "Etc/GMT-2"),
        ("gmt − 5", "Etc/GMT+5"),
        ("utc", "UTC"),
    ],
)
def test_a_zone_as_people_type_it(typed, zone):
    assert read_zone(typed) == zone


@pytest.mark.parametrize(
    ("typed", "why"),
    [("Narnia", "no time zone called"), ("west", "could be"), ("../etc", "no time zone")],
)
def test_a_zone_that_will_not_do_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        read_zone(typed)

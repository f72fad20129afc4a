"""What a change of time zone does to a player's days and streak."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.play.test_zones import at
from tests.players import ONE, TWO, win_at_par
from winery.data.game.games import ModeName
from winery.data.modes.daily import FORTRESS_DAILY, Result
from winery.play.modes.daily.attempts import local_today, open_daily
from winery.play.modes.daily.standings import record
from winery.play.modes.puzzle.mode import PuzzleState, open_daily_puzzle
from winery.play.players.achievements import read_streak, streak_of
from winery.play.players.membership import record_visit
from winery.play.players.settings import set_zone
from winery.play.server.settings import set_up

TOKYO, LA = "Asia/Tokyo", "America/Los_Angeles"
WEDNESDAY, THURSDAY = date(2026, 3, 4), date(2026, 3, 5)


async def win_today(services, caller=ONE):
    today = await local_today(services, caller)
    async with services.database.write() as connection:
        await record(connection, Result(caller.id, "fortress", today, 1, won=True, points=90))


async def streak(services, caller=ONE):
    today = await local_today(services, caller)
    async with services.database.read() as connection:
        return (await read_streak(connection, caller.id, today)).current


async def move(services, zone, by):
    await (
        set_zone(services, ONE, zone)
        if by == "player"
        else set_up(services, ONE.server_id, zone=zone)
    )


@pytest.mark.both_databases
@pytest.mark.parametrize("by", ["player", "manager"])
async def test_a_day_that_has_ended_stays_ended(services, clock, by):
    await record_visit(services, ONE)
    await move(services, TOKYO, by)
    clock.time = at(TOKYO, 3, 12)
    await win_today(services)
    clock.time = at(TOKYO, 5, 12)
    await move(services, LA, by)
    assert (await open_daily(services, ONE, FORTRESS_DAILY, WEDNESDAY)).game.mode is ModeName.SOLO
    assert PuzzleState.of((await open_daily_puzzle(services, ONE)).game).day == THURSDAY
    game = (await open_daily(services, ONE, FORTRESS_DAILY)).game
    assert (game.mode, game.day) == (ModeName.DAILY, THURSDAY)
    finish = (await win_at_par(services, ONE)).context
    assert (finish.streak, finish.next_deal) == (1, at(LA, 6, 0))
    await move(services, TOKYO, by)
    assert await streak(services) == 1


async def test_a_first_server_in_the_west_reopens_no_day(services, clock):
    await set_up(services, ONE.server_id, zone=LA)
    await win_today(services, replace(ONE, server_id=None))
    clock.time = at("UTC", 5, 2)
    await record_visit(services, ONE)
    await record_visit(services, TWO)
    assert [await local_today(services, one) for one in (ONE, TWO)] == [THURSDAY, WEDNESDAY]


async def test_a_newcomer_who_moves_west_has_their_own_today(services, clock):
    clock.time = at(LA, 4, 18)
    await open_daily(services, ONE, FORTRESS_DAILY)
    await set_zone(services, ONE, LA)
    game = (await open_daily(services, ONE, FORTRESS_DAILY)).game
    assert (game.mode, game.day) == (ModeName.DAILY, WEDNESDAY)


@pytest.mark.parametrize("by", ["player", "manager"])
@pytest.mark.parametrize(
    ("hour", "hours_later", "today"),
    [(15, 0, WEDNESDAY), (6, 2, WEDNESDAY), (15, 8, WEDNESDAY), (15, 9, THURSDAY)],
)
async def test_a_wrong_zone_to_the_east_can_be_taken_back(
    services, clock, by, hour, hours_later, today
):
    await record_visit(services, ONE)
    await move(services, LA, by)
    clock.time = at(LA, 3, 12)
    await win_today(services)
    clock.time = at(LA, 4, hour)
    await move(services, TOKYO, by)
    clock.time += timedelta(hours=hours_later)
    await move(services, LA, by)
    assert await local_today(services, ONE) == today
    if today == WEDNESDAY:  # It is a whole day again, so missing it is not excused.
        clock.time = at(LA, 5, 12)
        assert await streak(services) == 0


@pytest.mark.both_databases
@pytest.mark.parametrize("by", ["player", "manager"])
@pytest.mark.parametrize("hours_later", [0, 2])
async def test_a_day_that_a_move_east_cut_short_breaks_no_streak(services, clock, by, hours_later):
    await record_visit(services, ONE)
    clock.time = at("UTC", 2, 23)
    await win_today(services)
    clock.time += timedelta(hours=hours_later)
    await move(services, "Pacific/Auckland", by)
    await move(services, TOKYO, by)
    clock.time = at("UTC", 3, 23)
    assert (await open_daily(services, ONE, FORTRESS_DAILY)).game.day == WEDNESDAY
    assert ((await win_at_par(services, ONE)).context.streak, await streak(services)) == (
        2,
        2,
    )


async def test_hopping_zones_every_day_is_worth_one_day(services, clock):
    await win_today(services)
    streaks = []
    for day in range(3, 7):
        clock.time = at("UTC", day, 12)
        await set_zone(services, ONE, LA)
        await set_zone(services, ONE, "Europe/Berlin")
        streaks.append(await streak(services))
    assert streaks == [1, 1, 0, 0]


@pytest.mark.parametrize(("apart", "length"), [(29, 3), (30, 33)])
def test_one_short_day_in_thirty_is_excused(apart, length):
    days = [WEDNESDAY + timedelta(n) for n in range(apart + 6)]
    short = {days[2], days[2 + apart]}
    kept = set(days) - short - {days[apart]}  # That miss spends the saved day.
    assert streak_of(kept, days[-1], short).current == length


async def test_a_move_under_a_wrong_clock_fixes_no_day(services, clock):
    await win_today(services)
    clock.time += timedelta(days=400)
    await set_zone(services, ONE, LA)
    clock.time = at(LA, 4, 12)
    assert await local_today(services, ONE) == WEDNESDAY

"""A host's clock that is corrected, and a host that was down."""

import re
from datetime import timedelta

import pytest

from tests.loopback.discord import dm_channel
from tests.sending.events import pings, scheduled_race
from tests.timed import run_jobs
from winery.play.game.seats import find_seat
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller
from winery.play.server.champions import hall_of_fame

pytestmark = pytest.mark.both_databases


async def test_a_clock_that_steps_back_an_hour_turns_no_player_away(host):
    one = host.person(1)
    board = await one.press(await one.slash("new", deal=1), "8♦")
    await one.slash("stats")
    host.clock.time -= timedelta(hours=1)
    assert (await one.press(board, "2♥")).text.splitlines()[1].startswith("2 moves")
    assert len((await one.slash("stats")).files) == 1


async def test_an_edit_that_was_due_before_the_clock_stepped_back_is_still_made(host):
    lobby = await scheduled_race(host, 1, racers=1)
    await host.person(2, 2).slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    host.clock.time -= timedelta(hours=1)
    await host.settle(seconds=2)
    assert "2. user2" in host.now_showing(lobby).text.splitlines()


async def test_one_start_five_weeks_ahead_loses_no_board_champion_post_or_reminder(host):
    await host.set_up(1)
    await host.win(1, 1)
    await set_preference(host.services, Caller(1, ""), "reminders", True)
    await host.settle()
    host.clock.time += timedelta(weeks=5, hours=9)
    await run_jobs(host.services, periods=(300, 300))
    await host.settle()
    host.clock.time -= timedelta(weeks=5, hours=9)
    host.discord.nonces.clear()
    await host.restart()
    await host.settle()
    earlier = len(host.texts(1))
    week = await host.person(1).slash("leaderboard", game="both", period="week")
    assert week.text.splitlines()[2:] == ["🥇 user1 · 90 points"]
    hall = await host.person(1).press(week, "Champions")
    assert hall.text.splitlines()[1].startswith("No champion yet.")
    await host.settle(days=1, hours=8)
    assert len(host.texts(dm_channel(1))) == 1
    await host.settle(days=6)
    await host.win(1, 1, points=60)
    await host.settle(days=23)
    headings = [text.splitlines()[0] for text in host.texts(1)[earlier + 1 :]]
    assert sorted(headings) == [
        "## 🍷 Tuesday 3 Mar",
        "## 🏆 user1 wins the month!",
        "## 🏆 user1 wins the week!",
    ]


@pytest.mark.parametrize(
    ("minutes_late", "says", "pinged"),
    [
        (14, "**Starts", [["10", "11"]]),
        (3 * 24 * 60, "This one lapsed, as I could not start it on time.", []),
    ],
)
async def test_a_race_that_the_bot_was_down_for_starts_only_a_little_late(
    host, minutes_late, says, pinged
):
    lobby = await scheduled_race(host, 1)
    await host.settle(minutes=60 + minutes_late)
    assert host.now_showing(lobby).text.splitlines()[2].partition(" <t:")[0] == says
    assert pings(host, 1) == pinged


async def test_a_start_a_month_behind_loses_no_champion_and_repeats_no_post(host):
    await host.set_up(1)
    for _ in range(3):
        await host.win(1, 1)
        await host.settle(days=7, hours=6)
    await host.win(1, 1)
    await host.settle(days=1)
    posted = host.texts(1)
    for shift in (-30, 30):
        host.discord.nonces.clear()
        host.clock.time += timedelta(days=shift)
        await run_jobs(host.services, periods=(300, 300))
        await host.settle()
    assert host.texts(1) == posted
    assert [one.first_day.day for one in await hall_of_fame(host.services, 1, 9)] == [16, 9, 2]


async def test_todays_post_is_still_kept_up_to_date_after_a_start_five_weeks_ahead(host):
    await host.set_up(1)
    await host.settle(hours=18)
    host.clock.time += timedelta(weeks=5)
    await run_jobs(host.services, periods=(300, 300))
    host.clock.time -= timedelta(weeks=5)
    one = host.person(1)
    await one.slash("daily", game="fortress")
    seat = await find_seat(host.services, Caller(1, ""))
    await one.slash("move", moves=seat.game.rating.line)
    await host.settle(seconds=10)
    assert host.texts(1)[0].splitlines()[-1] == "-# Other wins: user1 (Fortress)"

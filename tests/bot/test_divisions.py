import asyncio
import json
import re
from datetime import timedelta

import pytest

from tests.dailies import win, win_gentle
from tests.organising import MONDAY, announcements, manager, score
from winery.data.modes.daily import FORTRESS_DAILY
from winery.data.server.divisions import Week, division_sizes
from winery.play.modes.daily.attempts import open_daily
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller

pytestmark = pytest.mark.both_databases

WEEK = timedelta(days=7)


async def members(room, count, daily="gentle"):
    """Each has won on Monday. p1 has the most points."""
    people = [room.join(f"p{n}") for n in range(1, count + 1)]
    for n, person in enumerate(people, 1):
        await score(person, MONDAY, 100 - n, daily)
    return people


async def table(person, **options):
    return await person.slash("leaderboard", scope="division", **options)


def listed(shown):
    return re.findall(r"^\S+ \**(\w+)\**(?: \(you\))? · \d+ points?$", shown.text, re.M)


def names(*numbers):
    return [f"p{n}" for n in numbers]


async def sizes(room, monday=MONDAY):
    async with room.services.database.read() as connection:
        return [
            one.players for one in await division_sizes(connection, Week(room.guild.id, monday))
        ]


async def test_a_server_has_divisions_once_twelve_have_played(room, one):
    first, *_ = await members(room, 11)
    assert (await table(first)).text == (
        "Divisions begin once 12 people here have played a daily in a week."
    )
    assert "My division" not in (await first.slash("leaderboard")).enabled
    finish = await win_gentle(one)
    assert "**#1** of 6 in Division 2 this week" in finish.text.splitlines()
    shown = await one.press(finish, "Compare", "Leaderboard", "My division")
    assert shown.private
    assert shown.text.splitlines()[:4] == [
        "## Division 2 of 2",
        "-# Week of 2 Mar",
        "🥇 **one** (you) · 100 points",
        "🥈 p7 · 93 points",
    ]
    assert listed(await one.press(shown, "Division 1")) == names(*range(1, 7))


async def test_newcomers_join_the_lowest_which_splits_when_it_is_full(room):
    await room.wait(days=1)
    seen = []
    for n in range(1, 27):
        await score(room.join(f"p{n}"), MONDAY, 100 - n, "gentle")
        seen.append(await sizes(room))
    assert [seen[n - 1] for n in (11, 12, 18, 19, 26)] == [
        [11],
        [6, 6],
        [6, 12],
        [6, 7, 6],
        [6, 7, 7, 6],
    ]


async def test_twenty_who_arrive_at_once_are_all_placed(room):
    callers = [Caller(n, f"p{n}", room.guild.id) for n in range(1, 21)]
    for caller in callers:
        await record_visit(room.services, caller)
    await asyncio.gather(*(open_daily(room.services, one, FORTRESS_DAILY) for one in callers))
    assert await sizes(room) == [6, 7, 7]


async def test_monday_names_each_winner_and_who_moves_up(room):
    await manager(room)
    people = await members(room, 12)
    await score(people[0], MONDAY, 60, "winery")
    await score(people[8], MONDAY + timedelta(days=6), 50, "gentle")
    await score(people[9], MONDAY + timedelta(days=6), 20, "gentle", won=False)
    await room.wait(days=7, hours=6)
    (told,) = await announcements(room)
    assert told.text.splitlines() == [
        "## 🏆 p9 wins the week!",
        "-# Week of 2 March",
        "🥇 p9 · 141 points",
        "🥈 p1 · 119 points",
        "🥉 p10 · 110 points",
        "**Division 1** · 🥇 p1 · 119 points",
        "**Division 2** · 🥇 p9 · 141 points",
        "-# ⬆️ Moving up: p9 and p10",
    ]
    this_week = await people[8].press(told, "My division")
    assert listed(this_week) == names(1, 2, 3, 4, 9, 10)
    assert listed(await people[8].press(this_week, "Last week")) == names(9, 10, 7, 8, 11, 12)


@pytest.mark.slow
async def test_divisions_wait_for_sunday_in_the_west_while_monday_has_begun_in_the_east(room):
    east, *_, west = await members(room, 12)
    await east.slash("settings", timezone="Auckland")
    await west.slash("settings", timezone="Los Angeles")
    await room.wait(days=6, hours=1)
    assert "Division" not in (await win_gentle(east)).text
    waiting = await table(east)
    assert listed(waiting) == names(1, 2, 3, 4, 5, 6)
    assert waiting.text.splitlines()[-1] == (
        "-# The new divisions are drawn once Sunday has ended everywhere."
    )
    await room.wait(hours=16)
    assert "**#1** of 6 in Division 2 this week" in (await win_gentle(west)).text.splitlines()
    await room.wait(hours=13)
    assert listed(await table(east)) == names(1, 2, 3, 4, 5, 12)
    assert (await table(east)).text.splitlines()[2] == "🥇 **p1** (you) · 100 points"


async def test_someone_back_after_a_week_away_joins_their_equals(room, one):
    away, *others = await members(room, 14, "winery")
    await room.wait(days=8)
    for n, person in enumerate(others, 2):
        await score(person, MONDAY + WEEK, 100 - 3 * n, "winery")
    await room.wait(days=7)
    assert (await table(away)).text.splitlines()[-1] == (
        "-# Play any daily to join a division this week."
    )
    for person in (away, one):
        await score(person, MONDAY + 2 * WEEK, 70)
    assert [(await table(who)).text.splitlines()[0] for who in (away, one)] == [
        "## Division 1 of 2",
        "## Division 2 of 2",
    ]


async def test_rulings_and_erasing_hold(room):
    admin = await manager(room)
    voided, excluded, erased, viewer, *_ = await members(room, 12)
    await admin.choose(await admin.slash("moderate", player=voided.actor), "Void")
    ruling = await admin.press(await admin.slash("moderate", player=excluded.actor), "Exclude")
    data = await erased.slash("mydata")
    (place,) = json.loads(data.files["winery-data.json"])["division_places"]
    assert (place["monday"], place["division"]) == ("2026-03-02", 1)
    await erased.press(data, "Erase my data", "Erase for good")
    shown = await table(viewer)
    assert (listed(shown), shown.text.splitlines()[5]) == (names(4, 5, 6, 1), "`–` p1 · 0 points")
    await room.wait(days=8)
    await score(excluded, MONDAY + WEEK, 90)
    assert await sizes(room, MONDAY + WEEK) == [9]
    await admin.press(ruling, "Let them back in")
    assert await sizes(room, MONDAY + WEEK) == [10]


async def test_a_result_from_another_server_counts_once_its_player_comes_here(room, one):
    await members(room, 12)
    await win(one.elsewhere())
    assert (await table(one)).text.splitlines()[2] == "🥇 **one** (you) · 100 points"


async def test_a_week_drawn_by_a_clock_that_was_ahead_is_drawn_again(room):
    people = await members(room, 12)
    room.clock.time += WEEK + timedelta(days=4)
    await table(people[0])
    room.clock.time -= timedelta(days=10)
    await score(people[11], MONDAY + timedelta(days=1), 90)
    await room.wait(days=7)
    assert listed(await table(people[0])) == names(1, 2, 3, 4, 5, 12)


@pytest.mark.slow
@pytest.mark.parametrize("hours", [-3, 24], ids=["on Monday morning", "on Tuesday"])
async def test_excluding_a_winner_and_letting_them_back_in_changes_nothing(room, hours):
    admin = await manager(room)
    people = await members(room, 12)
    await room.wait(days=7, hours=hours)
    await room.recaps()
    dossier = await admin.slash("moderate", player=people[6].actor)
    await admin.press(dossier, "Exclude", "Let them back in")
    await room.wait(hours=9)
    (told,) = await announcements(room)
    assert told.text.splitlines()[-2:] == [
        "**Division 2** · 🥇 p7 · 93 points",
        "-# ⬆️ Moving up: p7",
    ]
    assert listed(await table(people[0], period="last-week")) == names(1, 2, 3, 4, 5, 6)
    assert listed(await table(people[0])) == names(1, 2, 3, 4, 5, 7)


async def test_a_division_is_won_by_its_highest_placed_player_with_a_win(room):
    await manager(room)
    *_, loser = await members(room, 12)
    for day in range(5):
        await score(loser, MONDAY + timedelta(days=day), 29, "gentle", won=False)
    await room.wait(days=7, hours=6)
    (told,) = await announcements(room)
    assert listed(await table(loser, period="last-week"))[:2] == names(12, 7)
    assert "**Division 2** · 🥇 p7 · 93 points" in told.text.splitlines()


async def test_no_more_than_two_who_tie_are_lifted_over_stronger_players(room):
    people = await members(room, 12)
    for person in people[6:10]:
        await score(person, MONDAY, 93, "gentle")
    await room.wait(days=7, hours=6)
    assert listed(await table(people[0])) == names(1, 2, 3, 4, 7, 8)


async def test_no_rank_is_given_for_no_points(room, one):
    await members(room, 12)
    finish = await one.press(await one.slash("daily"), "More", "Give up", "Give up")
    assert "You are in Division 2 this week" in finish.text.splitlines()

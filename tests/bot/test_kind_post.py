from datetime import timedelta

import pytest

from tests.dailies import begin, win
from tests.organising import MONDAY, board, manager, score
from winery.data.players.achievements import MilestoneKind
from winery.data.server.activity import members_milestones
from winery.play.modes.race.nights import start_race_night, stop_race_night
from winery.play.players.achievements import record_milestone
from winery.play.runtime.services import Caller
from winery.play.server.settings import set_up

DAY = timedelta(days=1)


async def lose(person):
    return await person.press((await begin(person))[0], "More", "Give up", "Give up")


@pytest.mark.both_databases
async def test_the_post_names_winners_and_solvers_and_counts_the_rest(room, one, two):
    await manager(room)
    await set_up(room.services, room.guild.id, featured="fortress")
    for n in range(1, 7):
        await score(room.join(f"p{n}"), MONDAY, 100 - n, won=n <= 4)
    await score(two, MONDAY, 5, "winery", won=False)
    await room.wait(days=1)
    (post,) = await room.recaps()
    await score(two, MONDAY + DAY, 5, won=False)
    await score(one, MONDAY + DAY, 50, "gentle")
    await one.press(post, "Puzzle", "Answer", "Show it")
    await one.play_par()
    assert (await room.tick(post, seconds=10)).text.splitlines()[1:] == [
        "🏆 **p1** leads the week by 1 point · 6 days left",
        "🔥 Server streak: 1 day",
        "### Yesterday · Fortress daily",
        "p1 (101 moves), p2 (102 moves), p3 (103 moves), p4 (104 moves) · 2 more played",
        "### Today · Fortress daily",
        "1 played",
        "-# Other wins: one (Gentle), one (Puzzle · assisted)",
    ]


async def test_a_public_leaderboard_names_nobody_who_has_not_won(one, two):
    await win(one)
    finish = await lose(two)
    for options in ({}, {"period": "week"}, {"period": "all"}):
        options = {"game": "fortress"} | options
        assert (await board(one, **options))[1:] == ["-# 1 more played."]
        own = await two.slash("leaderboard", **options)
        assert (own.private, own.text.splitlines()[3][:18]) == (True, "`#2` **two** (you)")
    assert not (await two.press(finish, "Share")).private


async def test_stats_are_private_until_their_owner_shows_them(one, two):
    await win(one)
    own, theirs = [await who.slash("stats", player=one.actor) for who in (one, two)]
    assert [(shown.private, shown.enabled) for shown in (own, theirs)] == [
        (True, ["Today's daily", "Show everyone"]),
        (True, ["Today's daily"]),
    ]
    shown = await one.press(own, "Show everyone")
    assert (shown.private, shown.text) == (False, own.text)


@pytest.mark.both_databases
async def test_a_daily_given_up_with_no_move_is_not_counted_as_played(room, one):
    await win(one)
    await room.wait(days=1)
    await lose(one)
    assert (await one.slash("stats")).text.splitlines()[1:3] == [
        "**Fortress** · won 1 of 1 · now level 4",
        "**Dailies** · won 1 of 1 · best streak 1 day",
    ]


@pytest.mark.both_databases
async def test_what_is_celebrated_over_a_month(room, one):
    played = dict.fromkeys((0, 1, 2, 3, 4, 5, 6, 10, 11), ("gentle", 60))
    played |= {4: ("gentle", 70), 10: ("winery", 60)}
    played |= dict.fromkeys(range(13, 26, 2), ("gentle", 50))
    for day, (daily, points) in played.items():
        await score(one, MONDAY + day * DAY, points, daily)
        async with room.services.database.write() as connection:
            await record_milestone(connection, one.id, daily, MONDAY + day * DAY)
    async with room.services.database.read() as connection:
        found = []
        for day in (MONDAY + n * DAY for n in range(31)):
            found += await members_milestones(connection, room.guild.id, day, day)
    assert sorted(((m.day - MONDAY).days, m.kind, m.amount) for _, m in found) == [
        (0, MilestoneKind.FIRST_WIN, 0),
        (2, MilestoneKind.STREAK, 3),
        (4, MilestoneKind.FEWEST_MOVES, 130),
        (6, MilestoneKind.STREAK, 7),
        (10, MilestoneKind.FIRST_UNASSISTED_WIN, 0),
        (23, MilestoneKind.BADGE, 15),
    ]


async def test_a_voided_win_is_not_celebrated(room, one):
    admin = await manager(room)
    await win(one)
    await room.wait(days=1)
    (post,) = await room.recaps()
    assert post.text.splitlines()[2] == "🎉 **one** won a daily for the first time!"
    await admin.choose(await admin.slash("moderate", player=one.actor), "Void")
    assert (await room.tick(post, seconds=10)).text.splitlines()[1:] == ["Today · Gentle daily"]


async def test_the_post_leads_to_the_race_night_while_there_is_one(room, one):
    admin = await manager(room)
    await room.wait(days=1)
    (post,) = await room.recaps()
    assert post.rows == [["Play", "Puzzle", "Leaderboard"]]
    await start_race_night(
        room.services, Caller(admin.id, "", room.guild.id), room.channel.id, "friday 8pm"
    )
    post = await room.tick(post, seconds=10)
    lobby = await one.press(post, "Race night", "Join")
    assert (lobby.private, lobby.text.splitlines()[1]) == (
        True,
        "-# First to finish · level 1, to suit the racers · every week · no hints",
    )
    await stop_race_night(room.services, room.guild.id)
    assert "Race night" not in (await room.tick(post, seconds=10)).enabled

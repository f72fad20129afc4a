"""Titles are decided once, whoever arrives, is ruled on or erases their data afterwards."""

from datetime import timedelta

import pytest

from tests.bot.test_moderation import look_at
from tests.bot.test_titles_return import crowned
from tests.organising import MONDAY, announcements, champions_role, holders, manager, score
from winery.data import tables
from winery.data.modes.daily import Result
from winery.play.modes.daily.standings import record
from winery.play.server.champions import hall_of_fame, handicaps

pytestmark = pytest.mark.both_databases
WEEK = timedelta(days=7)


async def titles(room):
    hall = await hall_of_fame(room.services, room.guild.id, 70)
    return [(one.name, f"+{one.rise}" if one.rise else one.points) for one in hall]


@pytest.mark.slow
@pytest.mark.parametrize("hours", [-3, 24], ids=["on Monday morning", "on Tuesday"])
async def test_someone_who_arrives_after_a_week_takes_none_of_its_titles(room, one, two, hours):
    admin = await manager(room)
    role = await champions_role(admin)
    await score(one, MONDAY, 80)
    async with room.services.database.write() as connection:
        await record(connection, Result(two.id, "fortress", MONDAY, 1, True, points=100))
    await room.wait(days=7, hours=hours)
    await two.slash("leaderboard")
    await room.wait(hours=9)
    for person in one, two:
        await admin.choose(await admin.choose(await look_at(admin, person), "Void"), "Restore")
        (told,) = await announcements(room)
        assert told.text.splitlines()[2:] == ["🥇 one · 80 points"]
        assert (await titles(room), holders(room, role)) == ([("one", 80)], {one.id})


@pytest.mark.slow
async def test_an_erased_champions_title_and_role_pass_on_at_once(room, one, two):
    admin = await crowned(room, (one, 100), (two, 90))
    role = await champions_role(admin)
    await room.recaps()
    assert holders(room, role) == {one.id}
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert await titles(room) == [("two", 90)]
    await room.recaps()
    assert holders(room, role) == {two.id}


@pytest.mark.slow
@pytest.mark.parametrize("before_the_decision", [True, False])
@pytest.mark.parametrize(
    ("how", "rule", "undo"),
    [("choose", "Void", "Restore"), ("press", "Exclude", "Let them back in")],
)
async def test_undoing_a_ruling_puts_both_titles_back(
    room, one, two, how, rule, undo, before_the_decision
):
    admin = await manager(room)
    for person, points in (one, 100), (two, 90), (room.join("three"), 80):
        await score(person, MONDAY - WEEK, 20, won=False)
        await score(person, MONDAY, points)
    await room.wait(days=7, hours=0 if before_the_decision else 6)
    await room.recaps()
    ruled = await getattr(admin, how)(await look_at(admin, one), rule)
    await room.wait(days=1)
    await room.recaps()
    assert await titles(room) == [("two", 90), ("three", "+60")]
    await getattr(admin, how)(ruled, undo)
    assert await titles(room) == [("one", 100), ("two", "+70")]


@pytest.mark.slow
async def test_a_ruling_leaves_a_week_of_the_old_score_as_it_was_decided(room, one, two):
    admin = await manager(room)
    await score(one, MONDAY, 60)
    await score(two, MONDAY, 100, "gentle")  # It counted for no title.
    week = {"server_id": room.guild.id, "period": "week", "first_day": MONDAY}
    async with room.services.database.write() as connection:
        await connection.execute(tables.decided_periods.insert().values(old_score=True, **week))
        title = tables.final_scores.insert().values(player_id=one.id, points=60, **week)
        await connection.execute(title)
    await room.wait(days=8)
    for person in one, two:
        await admin.choose(await admin.choose(await look_at(admin, person), "Void"), "Restore")
        await room.recaps()
        assert await titles(room) == [("one", 60)]


@pytest.mark.slow
async def test_the_rising_star_most_beat_their_recent_weeks_and_is_not_the_champion(room, one, two):
    await manager(room)
    three = room.join("three")
    played = (50, 50, 100), (80, 90, 95), (50, 60, 70), (0, 50, 99)
    for person, weeks in zip((one, two, three, room.join("newcomer")), played, strict=True):
        for n, points in enumerate(weeks, -2):
            if points:
                await score(person, MONDAY + n * WEEK, points)
    await room.wait(days=7, hours=6)
    (told,) = await announcements(room)
    assert told.text.splitlines() == [
        "## 🏆 one wins the week!",
        "-# Week of 2 March",
        "🥇 one · 100 points",
        "🥈 newcomer · 99 points",
        "🥉 two · 95 points",
        "🌟 Rising star: three",
        "-# 15 points up on their recent weeks",
    ]
    assert (await two.press(told, "Champions")).text.splitlines()[1:5] == [
        "🏆 one",
        "-# Week of 2 March · 100 points",
        "🌟 Rising star: three",
        "-# Week of 2 March · +15 points",
    ]
    await three.press(await three.slash("mydata"), "Erase my data", "Erase for good")
    assert (await room.tick(told)).text.splitlines()[-1] == "🥉 two · 95 points"


def test_a_handicap_is_not_lowered_by_missing_weeks_throwing_them_or_erasing():
    usual = [300, 200, 100]
    past = {1: usual, 2: [*usual, 0, 0, 0], 3: [*usual, 5, 5, 5, 5, 5], 4: [], 5: [5]}
    assert handicaps(past) == {1: 200, 2: 200, 3: 200}


def test_a_short_past_is_enough_while_nobody_has_a_longer_one():
    assert handicaps({1: [], 2: []}) == {}
    assert handicaps({1: [120], 2: []}) == {1: 120}

"""Set-up's count of who played."""

import pytest

from tests.organising import manager, setting
from tests.players import FORTRESS_3
from winery.play.runtime.demo_past import play_past_days
from winery.play.runtime.services import Caller

FIRST_MOVE = FORTRESS_3.split()[0]


async def play(person):
    await person.slash("new", game="fortress", deal=3)
    await person.slash("move", moves=FIRST_MOVE)


async def turnout(admin):
    return (await admin.slash("setup")).text.splitlines()[1:3]


@pytest.mark.both_databases
@pytest.mark.slow
async def test_who_played_was_new_and_came_back(room, one, two):
    admin = await manager(room)
    assert await turnout(admin) == [
        "**This week** · nobody played",
        "**Last week** · nobody played",
    ]
    looks, starts, helps, visits = map(room.join, ("looks", "starts", "helps", "visits"))
    await play(one)
    await room.wait(days=7)
    for person in one, two, visits.elsewhere():
        await play(person)
    await room.wait(days=7)
    await two.slash("undo")
    await looks.slash("new", game="fortress", deal=3)
    await visits.slash("help")
    board = await starts.slash("coop", game="fortress", deal=3)
    await helps.press(board, "Home (3)")
    assert await turnout(admin) == [
        "**This week** · 2 played: 1 new, 1 came back",
        "**Last week** · 2 played: 1 new, 1 came back",
    ]
    await play(visits)
    assert (await turnout(admin))[0] == "**This week** · 3 played: 2 new, 1 came back"


async def test_a_member_who_now_plays_only_elsewhere_is_not_counted(room, one):
    admin, away = await manager(room), one.elsewhere()
    await play(one)
    await room.wait(days=7)
    await play(away)
    assert (await turnout(admin))[0] == "**This week** · nobody played"
    await play(one)
    assert (await turnout(admin))[0] == "**This week** · 1 played: 0 new, 1 came back"


@pytest.mark.slow
async def test_weeks_turn_in_the_servers_zone(room, one):
    admin = await manager(room)
    await one.slash("help")
    await room.wait(days=6, hours=4)
    await play(one)
    await room.wait(days=1)
    assert (await turnout(admin))[1] == "**Last week** · 1 played: 1 new, 0 came back"
    await admin.choose(await setting(admin, "Time zone"), "Tue 01:00 · Tokyo")
    assert await turnout(admin) == [
        "**This week** · 1 played: 1 new, 0 came back",
        "**Last week** · nobody played",
    ]


@pytest.mark.slow
async def test_the_demos_friends_are_all_counted(room, one, two):
    await room.wait(days=3)
    await play_past_days(room.services, [Caller(who.id, "", room.guild.id) for who in (one, two)])
    assert (await turnout(await manager(room)))[0] == "**This week** · 2 played: 0 new, 2 came back"

"""Reminders, badges and personal bests."""

from datetime import timedelta

import pytest

from tests.dailies import win
from tests.organising import MONDAY, score
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller

DAY = timedelta(days=1)


async def at_risk(person, *, asks=True):
    await score(person, MONDAY - DAY, 90)
    await set_preference(person.room.services, Caller(person.id, ""), "reminders", asks)


async def reminders(person):
    await person.room.recaps()
    return list(map(person.room.see_stored, person.actor.user.dm_channel.history()))


@pytest.mark.both_databases
async def test_one_reminder_for_whoever_asked_and_has_not_played_until_they_stop_it(room, one, two):
    safe = room.join("safe")
    await at_risk(one)
    await at_risk(two, asks=False)
    await at_risk(safe)
    await score(safe, MONDAY, 90)
    await room.wait(hours=7, minutes=59)
    assert await reminders(one) == []
    await room.wait(minutes=1)
    await reminders(one)
    await room.restart()
    (sent,) = await reminders(one)
    assert "Your 1-day streak ends at midnight" in sent.text
    assert await reminders(two) == await reminders(safe) == []
    await score(one, MONDAY, 90)
    await one.actor.user.click(sent.handle, label="Stop reminding me")
    await room.wait(days=1)
    assert [len(await reminders(person)) for person in (one, safe)] == [1, 1]


@pytest.mark.parametrize(
    ("status", "code", "later"), [(403, 50007, 0), (403, 40003, 1), (503, 0, 1)]
)
async def test_only_closed_dms_turn_reminders_off(room, one, status, code, later):
    await at_risk(one)
    await room.wait(hours=8)
    room.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
    assert await reminders(one) == []
    await score(one, MONDAY, 90)
    await room.wait(days=1)
    assert len(await reminders(one)) == later


@pytest.mark.parametrize("label", ["Today's puzzle", "Today's daily", "Stop reminding me"])
async def test_a_reminders_buttons_answer_in_a_message_of_their_own(room, one, label):
    await at_risk(one)
    await room.wait(hours=8)
    (sent,) = await reminders(one)
    answer = await one.actor.user.click(sent.handle, label=label)
    assert answer.response.id != sent.id
    assert room.see(sent.handle).content == sent.text


async def test_a_badge_and_personal_bests_show_at_the_finish_and_in_stats(room, one):
    for n in range(6):
        await score(one, MONDAY + n * DAY, 60)
    await room.wait(days=6)
    finish = await win(one)
    moves = len((await one.par_line()).split())
    assert "Personal best: most points, fewest moves and fastest" in finish.text
    assert finish.text.splitlines()[-3:-1] == [
        "🏅 You have this month's bronze badge.",
        "🔥 7-day streak",
    ]
    assert (await one.slash("stats")).text.splitlines()[-4:] == [
        "-# Your streak will survive one missed day.",
        f"-# Fortress bests: 100 points · {moves} moves · 0 s",
        "**Badges** · bronze for March",
        "-# Play on 8 more days this month for a silver badge.",
    ]

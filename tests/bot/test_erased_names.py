"""Erasing takes a name out of every post that the bot keeps track of."""

from datetime import timedelta

import pytest

from tests.organising import MONDAY, announcements, manager, score
from tests.players import posted_challenge, running_race, win_at_par
from winery.play import outbox
from winery.play.modes.challenge import take_challenge
from winery.play.outbox import Priority
from winery.play.players.membership import record_visit
from winery.play.players.personal_data import erase
from winery.play.posts import EditPost, SeenMessage, record_shown
from winery.play.runtime.services import Caller
from winery.play.server.champions import AnnounceChampions, decide_champions, prepare_announcement

pytestmark = pytest.mark.both_databases

DAY = timedelta(days=1)


def caller(person):
    return Caller(person.id, person.actor.user.name, person.room.guild.id)


def texts(room):
    return [room.see_stored(message).text for message in room.channel.history()]


@pytest.mark.slow
async def test_two_weeks_of_posts_lose_the_name_and_keep_to_their_own_days(room, two):
    await manager(room)
    leaver, late = room.join("leaver"), room.join("late")
    for n in range(14):
        await score(leaver, MONDAY + n * DAY, 90)
        await score(two, MONDAY + n * DAY, 80)
        await room.wait(days=1)
        await room.recaps()
    await room.wait(days=16)  # The first week's leaderboard is long gone.
    await record_visit(room.services, caller(late))
    await score(late, MONDAY + 2 * DAY, 99)
    (before,) = [one for one in await announcements(room) if "Week of 2 March" in one.text]
    assert sum("leaver" in text for text in texts(room)) >= 15

    await erase(room.services, caller(leaver))
    assert {one.priority for one in await outbox.due(room.services, 99)} == {Priority.LOW}
    await room.tick()

    assert [text for text in texts(room) if "leaver" in text or "late" in text] == []
    after = room.see(before.handle)
    assert after.text.splitlines() == [
        "## 🏆 Champions",
        "-# Week of 2 March",
        "🥈 two · 400 points",
    ]
    assert len(after.files) == 1
    assert list(after.files.values()) != list(before.files.values())
    (thursday,) = [text for text in texts(room) if "Thursday 5 Mar" in text]
    assert thursday.splitlines() == [
        "## 🍷 Thursday 5 Mar",
        "### Yesterday",
        "two (Fortress)",
        "### Today · Winery daily",
        "-# Other wins: two (Fortress)",
    ]


@pytest.mark.slow
async def test_an_announcement_keeps_everyone_else_in_the_divisions(room):
    await manager(room)
    people = [room.join(f"p{n}") for n in range(1, 13)]
    for n, person in enumerate(people, 1):
        await score(person, MONDAY, 100 - n, "gentle")
    await score(people[0], MONDAY, 60, "winery")
    await score(people[8], MONDAY + 6 * DAY, 50, "gentle")
    await score(people[9], MONDAY + 6 * DAY, 20, "gentle", won=False)
    await room.wait(days=7, hours=6)
    (told,) = await announcements(room)
    await erase(room.services, caller(people[8]))
    assert (await room.tick(told)).text.splitlines() == [
        "## 🏆 Champions",
        "-# Week of 2 March",
        "🥈 p1 · 119 points",
        "🥉 p10 · 110 points",
        "**Division 1** · 🥇 p1 · 119 points",
        "**Division 2**",
        "-# ⬆️ Moving up: p10",
    ]


async def test_an_announcement_that_was_on_its_way_is_edited_too(room, one):
    await manager(room)
    await score(one, MONDAY, 90)
    await room.wait(days=7, hours=6)
    await decide_champions(room.services)
    send = AnnounceChampions(room.guild.id, "week", str(MONDAY))
    post = (await prepare_announcement(room.services, send)).post
    await erase(room.services, caller(one))
    await room.tick()  # The edit that erasing asks for finds no message yet.
    await record_shown(room.services, post.id, post.revision, SeenMessage(5, 6), is_new=True)
    await room.wait(seconds=2)
    assert [one.kind for one in await outbox.due(room.services, 99)] == [EditPost.kind]


async def test_finished_races_and_challenges_are_edited(room, one, two):
    services, leaver = room.services, caller(two)
    posted = await posted_challenge(services, caller(one))
    await take_challenge(services, leaver, posted.id)
    race_id = await running_race(services, caller(one), leaver)
    await win_at_par(services, leaver)
    await room.tick(seconds=200)
    await room.tick()
    await erase(services, leaver)
    assert {(one.subject, one.priority) for one in await outbox.due(services, 99)} == {
        (EditPost(post_id).subject, Priority.LOW) for post_id in (posted.id, race_id)
    }

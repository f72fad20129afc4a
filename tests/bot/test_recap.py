import re
from datetime import timedelta

import discord
import pytest

from tests.dailies import win
from tests.organising import MONDAY, score, setting
from tests.room import RoomPerson
from winery.data.modes.daily import Result
from winery.data.modes.puzzle import save_puzzle_result
from winery.data.players.achievements import Milestone, save_milestone
from winery.data.server.settings import save_member
from winery.play.modes.daily.standings import record
from winery.play.posts import day_changed
from winery.play.server.settings import set_up

MANAGER = discord.Permissions(manage_guild=True)

pytestmark = pytest.mark.both_databases


@pytest.fixture
async def admin(room):
    return room.join("admin", roles=[room.guild.create_role("boss", permissions=MANAGER)])


async def turn_on(person):
    await set_up(person.room.services, person.room.guild.id, featured="fortress", tells_wins=False)
    return await person.press(await person.slash("setup"), "Use this channel")


async def test_one_recap_a_day_across_restarts_with_lead_streak_and_buttons(room, admin, one, two):
    assert f"<#{room.channel.id}>" in (await turn_on(admin)).text
    await win(one)
    await room.wait(days=1)
    assert len(await room.recaps()) == 1
    await win(two)
    await win(one, undos=1)
    await room.wait(hours=17, minutes=59)
    assert len(await room.recaps()) == 1
    await room.wait(minutes=1)
    for _ in range(2):
        await room.restart()
        await turn_on(admin)
        *_, recap = recaps = await room.recaps()
        assert len(recaps) == 2
    moves = len((await one.par_line()).split())
    assert recap.text.splitlines() == [
        "## 🍷 Wednesday 4 Mar",
        "🏆 **one** leads the week by 100 points · 5 days left",
        "🔥 Server streak: 2 days",
        "🎉 **two** won a daily for the first time!",
        "### Yesterday · Fortress daily",
        f"two ({moves} moves), one ({moves} moves)",
        "Today · Fortress daily",
    ]
    assert "Fortress daily, 4 Mar" in (await one.press(recap, "Play")).text


async def test_it_goes_quiet_after_three_idle_days_and_does_not_catch_up_after_an_outage(
    room, admin, one
):
    await turn_on(admin)
    for _ in range(3):
        await win(one)
        await room.wait(days=1)
    assert len(await room.recaps()) == 1
    counts = []
    for _ in range(4):
        await one.slash("daily", game="fortress")  # A look is not play.
        await room.wait(days=1)
        counts.append(len(await room.recaps()))
    assert counts == [2, 3, 3, 3]


async def test_when_the_first_of_three_channels_refuses_the_others_get_one_each(room, one):
    admins = []
    for _ in range(3):
        guild = room.env.create_guild()
        member = guild.add_member(
            one.actor.user, roles=[guild.create_role("boss", permissions=MANAGER)]
        )
        admins.append(RoomPerson(room, member, guild.create_text_channel("news")))
        await turn_on(admins[-1])
    await room.wait(days=1)
    room.env.inject_error(
        "POST", f"/channels/{admins[0].channel.id}/messages", status=403, code=50013
    )
    for _ in range(2):
        await room.recaps()
        await room.restart()
    assert [len(admin.channel.history()) for admin in admins] == [0, 1, 1]
    assert "refused the last one" in (await admins[0].slash("setup")).text


async def test_a_recap_that_meets_an_outage_is_tried_again(room, admin, one):
    await turn_on(admin)
    await win(one)
    await room.wait(days=1)
    room.env.inject_error("POST", "/channels/*/messages", status=503)
    counts = []
    for _ in range(3):
        counts.append(len(await room.recaps()))
        await room.wait(minutes=1)
    assert counts == [0, 1, 1]


async def test_manage_server_is_checked_on_every_use(room, admin, one):
    assert "needs the Manage Server" in (await one.slash("setup")).text
    screen = await setting(admin, "Channel")
    other = room.guild.create_text_channel("other")
    await admin.actor.select(screen.handle, [other], custom_id=screen.all(8)[0]["custom_id"])
    screen = room.see(screen.handle)
    assert f"<#{other.id}>" in screen.text
    assert "It is off" in (await admin.press(await setting(admin, "Channel"), "Turn off")).text
    room.env.backend.get_guild(room.guild.id).members[admin.id].role_ids.clear()
    assert "needs the Manage Server" in (await admin.press(screen, "Use this channel")).text


async def test_turned_on_at_three_the_first_post_comes_at_six(room, admin, one):
    await win(one)
    await room.wait(hours=15)
    screen = await turn_on(admin)
    assert f"<t:{int(room.clock().timestamp()) + 3 * 3600}:R>" in screen.text
    counts = []
    for minutes in (1, 178, 1, 60):
        await room.wait(minutes=minutes)
        counts.append(len(await room.recaps()))
    assert counts == [0, 0, 1, 1]


async def test_moved_to_an_hour_that_has_passed_the_days_post_is_still_sent(room, admin):
    await turn_on(admin)
    await admin.choose(await setting(admin, "Hour"), "Post at 20:00")
    await room.wait(hours=19)
    assert len(await room.recaps()) == 1
    await admin.choose(await setting(admin, "Hour"), "Post at 06:00")
    days = [post.text.splitlines()[0] for post in await room.recaps()]
    assert days == ["## 🍷 Monday 2 Mar", "## 🍷 Tuesday 3 Mar"]


async def test_the_post_follows_the_day_in_one_edit_and_does_not_count_a_look(
    room, admin, one, two
):
    await turn_on(admin)
    await two.slash("daily", game="fortress")
    await room.wait(days=1)
    (post,) = await room.recaps()
    assert post.text.splitlines()[1:] == ["Today · Fortress daily"]
    for person, undos in ((one, 1), (two, 0)):
        await win(person, undos)
        await room.wait(seconds=1)
    await one.press(post, "Puzzle")
    await one.play_par()
    moves = len((await two.par_line()).split())
    for _ in range(3):
        post = await room.tick(post, seconds=10)
    assert post.text.splitlines()[1:] == [
        "🏆 Level at the top: **two**, **one** · 6 days left",
        "🔥 Server streak: 1 day",
        "### Today · Fortress daily",
        f"two ({moves} moves), one ({moves} moves)",
        "-# Other wins: one (Puzzle)",
    ]
    edits = [r for r in room.env.http_requests if r.method == "PATCH" and str(post.id) in r.path]
    assert len(edits) == 1


async def test_a_members_wins_count_for_the_servers_streak_from_when_they_came(room, admin, one):
    await turn_on(admin)
    away = one.elsewhere()
    for _ in range(5):
        await win(away)
        await room.wait(days=1)
    await one.slash("rules")
    await win(away)
    await room.wait(days=1)
    assert (await room.recaps())[-1].text.splitlines()[1] == "🔥 Server streak: 1 day"


async def test_monday_says_how_last_week_stands_and_an_old_post_never_shows_a_later_lead(
    room, admin, one, two
):
    await turn_on(admin)
    await room.wait(days=6)
    sunday = MONDAY + timedelta(days=6)
    for person, points in ((one, 90), (two, 80)):
        await score(person, sunday - timedelta(days=1), points)
    (old,) = await room.recaps()
    assert old.text.splitlines()[1] == "🏆 **one** leads the week by 10 points · 1 day left"
    await room.wait(days=1)
    await score(two, sunday, 60)
    _, post = await room.recaps()
    assert post.text.splitlines()[1] == "🏆 Last week: **two**, by 50 points · not final yet"
    await room.wait(hours=6)
    async with room.services.database.write() as connection:
        await day_changed(connection, two.id, sunday, room.clock())
    post, old = await room.tick(post, seconds=10), await room.tick(old)
    assert post.text.splitlines()[1] == "🏆 Last week: **two**, by 50 points"
    assert old.text.splitlines()[1:] == [
        "### Yesterday · Fortress daily",
        "one (110 moves), two (120 moves)",
        "### Today · Fortress daily",
        "two (140 moves)",
    ]


async def test_a_win_is_celebrated_once_and_a_losers_badge_never(room, admin, one, two):
    await turn_on(admin)
    await room.wait(days=1)
    await room.recaps()
    await win(one)
    await room.tick(seconds=10)
    await room.wait(days=1)
    await room.recaps()
    await score(two, today := room.clock().date(), 10, won=False)
    async with room.services.database.write() as connection:
        await save_milestone(connection, Milestone(two.id, today, "fortress", "badge", 7))
    await room.wait(days=1)
    posts = await room.recaps()
    assert ["🎉" in post.text for post in posts] == [False, True, False]
    assert posts[-1].text.splitlines()[-2:] == ["1 played", "Today · Fortress daily"]


@pytest.mark.slow
async def test_five_hundred_finishers_with_the_longest_names_fit(room, admin):
    await turn_on(admin)
    await room.wait(days=1)
    yesterday = room.clock().date() - timedelta(days=1)
    async with room.services.database.write() as connection:
        for n in range(1, 501):
            await save_member(connection, n, room.guild.id, f"{n:03}" + "*" * 29)
            await record(
                connection, Result(n, ("winery", "fortress")[n % 2], yesterday, n, True, moves=80)
            )
            for day in (yesterday, room.clock().date()):
                await save_puzzle_result(connection, n, day, n, solved=True)
    (post,) = await room.recaps()
    left_out = sum(map(int, re.findall(r"and (\d+) more", post.text)))
    assert len(re.findall(r"\d{3}\\\*", post.text)) + left_out == 1500
    assert 1500 < len(post.text) <= 4000


async def test_choosing_the_channel_again_sends_a_refused_post_once(room, admin):
    await turn_on(admin)
    await room.wait(days=1)
    room.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert await room.recaps() == []
    await admin.press(await admin.slash("setup"), "Use this channel")
    (post,) = await room.recaps()
    assert post.text.splitlines() == ["## 🍷 Tuesday 3 Mar", "Today · Fortress daily"]

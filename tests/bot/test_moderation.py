from datetime import date

import pytest

from tests.dailies import begin, win
from tests.organising import (
    MONDAY,
    announcements,
    board,
    champions_role,
    holders,
    manager,
    score,
)
from winery.data.server.moderation import RulingKind
from winery.play.runtime.services import Caller
from winery.play.server.moderation import rule

pytestmark = pytest.mark.both_databases
WEEK = {"game": "both", "period": "week"}


async def look_at(admin, person):
    return await admin.slash("moderate", player=person.actor)


async def test_manage_server_is_checked_on_every_press(room, one):
    admin = await manager(room)
    await score(one, MONDAY, 90)
    log, dossier = await admin.slash("moderate"), await look_at(admin, one)
    assert (log.private, dossier.private) == (True, True)
    room.env.backend.get_guild(room.guild.id).members[admin.id].role_ids.clear()
    for refusal in (
        await one.slash("moderate"),
        await admin.choose(log, "one"),
        await admin.choose(dossier, "Void"),
        await admin.press(dossier, "Exclude"),
    ):
        assert refusal.text.endswith("needs the Manage Server permission.")
    assert await board(one, **WEEK) == ["🥇 one · 90 points"]


async def test_a_void_result_leaves_this_servers_boards_and_post_and_comes_back(room, one, two):
    admin, away = await manager(room), one.elsewhere()
    assert "have not played here" in (await look_at(admin, one)).text
    await room.wait(days=1)
    await away.slash("rules")
    _, line = await begin(one)
    await room.wait(seconds=7)
    await one.slash("move", moves=line)
    await win(two, undos=1)
    (post,) = await room.recaps()
    dossier = await admin.choose(await admin.slash("moderate"), "one")
    assert (
        f"Fortress, 3 Mar · {len(line.split())} moves\n-# 7 s · typed in one line" in dossier.text
    )
    dossier = await admin.choose(dossier, "Void Fortress, 3 Mar")
    assert await board(two, **WEEK) == ["🥇 two · 100 points"]
    assert await board(away, **WEEK) == ["🥇 one · 100 points"]
    assert len(await board(one, **WEEK, scope="global")) == 2
    assert "one (" not in (await room.tick(post, seconds=10)).text
    await score(one, MONDAY, 10, won=False)
    assert (await board(one, **WEEK))[1] == "`#2` **one** (you) · 10 points"
    await admin.choose(dossier, "Restore Fortress, 3 Mar")
    assert (await board(two, **WEEK))[0] == "🥇 one · 110 points"
    assert "one (" in (await room.tick(post, seconds=10)).text
    log = (await admin.slash("moderate")).text.splitlines()[2:]
    assert [line.partition("> ")[2] for line in log] == [
        "one: restored Fortress, 3 March 2026, by admin",
        "one: voided Fortress, 3 March 2026, by admin",
    ]


async def test_the_title_the_role_and_an_old_post_follow_a_ruling(room, one, two):
    admin = await manager(room)
    role = await champions_role(admin)
    await score(one, MONDAY, 100)
    await score(two, MONDAY, 90)
    await room.wait(days=1)
    (post,) = await room.recaps()
    await room.wait(days=7)
    (told,) = await announcements(room)
    dossier = await look_at(admin, one)
    for option, champion, says in (("Void", two, "two"), ("Restore", one, "one")):
        dossier = await admin.choose(dossier, option)
        assert len(await announcements(room)) == 1
        assert holders(room, role) == {champion.id}
        assert f"🏆 {says}\n-# Week of 2 March" in (await two.press(told, "Champions")).text
        assert f"### Yesterday\n{says} (Fortress)" in (await room.tick(post, seconds=10)).text


async def test_a_month_is_decided_again_until_the_next_has_closed(room, one, two):
    admin = await manager(room)
    await score(one, date(2026, 2, 10), 100)
    await score(two, date(2026, 2, 10), 90)
    assert await announcements(room) == []
    await room.wait(days=30)
    await admin.press(await look_at(admin, one), "Exclude")
    hall = await two.press(await two.slash("leaderboard"), "Champions")
    assert hall.text.splitlines()[1:] == ["👑 two", "-# February 2026 · 90 points"]


@pytest.mark.slow
async def test_someone_who_was_banned_can_be_taken_off_the_boards(room):
    admin, banned = await manager(room), room.join("zed")
    for n in range(24):
        await score(room.join(f"p{n}"), MONDAY, 50 + n)
    await score(banned, MONDAY, 100)
    del room.env.backend.get_guild(room.guild.id).members[banned.id]
    assert (await board(admin, **WEEK))[0] == "🥇 zed · 100 points"
    rest = await admin.choose(await admin.slash("moderate"), "More players…")
    assert [option["label"] for option in rest.all(3)[0]["options"]] == ["p9", "zed"]
    await admin.press(await admin.choose(rest, "zed"), "Exclude")
    assert (await board(admin, **WEEK))[0] == "🥇 p23 · 73 points"


async def test_an_exclusion_outlasts_erasing_and_can_be_undone(room, one, two):
    admin = await manager(room)
    await score(two, MONDAY, 90)
    await win(one)
    await admin.press(await look_at(admin, one), "Exclude")
    assert "**Excluded** · one" in (await admin.slash("moderate")).text
    assert await board(two, **WEEK) == ["🥇 two · 90 points"]
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert "one" not in (await admin.slash("moderate")).text.split("\n", 2)[2]
    await room.wait(days=1)
    await win(one)
    assert await board(two, **WEEK) == ["🥇 two · 90 points"]
    assert "one" not in (await room.recaps())[-1].text
    assert await board(one.elsewhere(), **WEEK) == ["🥇 one · 100 points"]
    await admin.press(await look_at(admin, one), "Let them back in")
    assert await board(two, **WEEK) == ["🥇 one · 100 points", "🥈 two · 90 points"]


async def test_a_void_result_shows_no_points_and_cannot_be_shared(room, one):
    admin, finish = await manager(room), await win(one)
    dossier = await admin.choose(await look_at(admin, one), "Void")
    void = "A moderator has voided this result in this server."
    assert (await one.press(finish, "Share")).text == void
    shown = (await one.slash("show")).text
    assert (shown.splitlines()[-1], "points" in shown) == (void, False)
    await admin.choose(dossier, "Restore")
    assert "100 points" in (await one.press(await one.slash("show"), "Share")).text


async def test_an_excluded_player_cannot_share_a_result(room, one):
    admin, finish = await manager(room), await win(one)
    await rule(room.services, Caller(admin.id, "", room.guild.id), one.id, RulingKind.EXCLUDED)
    refusal = await one.press(finish, "Share")
    assert refusal.text == "A moderator has voided this result in this server."

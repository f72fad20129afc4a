from datetime import UTC, datetime, timedelta

import discord
import pytest

from tests.dailies import win
from tests.organising import (
    MONDAY,
    ROLE_MENU,
    champions_role,
    holders,
    manager,
    pick,
    score,
    setting,
)
from tests.room import RoomPerson
from winery.data.modes.puzzle import save_puzzle_result
from winery.play.server.settings import find_server


async def test_the_zone_by_menu_or_typed_and_the_hour_say_when_the_post_comes(room, one):
    def next_at(day, hour, minute=0):
        return f"<t:{int(datetime(2026, 3, day, hour, minute, tzinfo=UTC).timestamp())}:R>"

    admin = await manager(room)
    screen = await admin.choose(await setting(admin, "Time zone"), "Mon 17:30 · Kolkata")
    assert next_at(3, 0, 30) in screen.text
    screen = await admin.choose(await setting(admin, "Hour"), "Post at 20:00")
    assert next_at(2, 14, 30) in screen.text
    screen = await setting(admin, "Time zone")
    refusal = await admin.submit(await admin.choose(screen, "Another city"), "Narnia")
    assert "no time zone called" in refusal.text
    screen = await admin.submit(await admin.choose(screen, "Another city"), "kathmandu")
    assert "Mon 17:45 · Kathmandu" in screen.text
    assert next_at(2, 14, 15) in screen.text
    counts = []
    for minutes in (134, 1):
        await room.wait(minutes=minutes)
        counts.append(len(await room.recaps()))
    await admin.choose(await setting(admin, "Hour"), "Post at 21:00")
    await room.wait(hours=5)
    assert [*counts, len(await room.recaps())] == [0, 1, 1]
    assert "daily, 3 Mar" in (await one.slash("daily", game="fortress")).text


async def test_only_the_chosen_role_is_pinged_and_only_by_the_days_post(room):
    admin, role = await manager(room), room.guild.create_role("players", mentionable=True)
    screen = await setting(admin, "Ping")
    refusal = await pick(admin, screen, ROLE_MENU, 0, room.guild.default_role)
    assert "never ping everyone" in refusal.text
    assert f"**Ping** · {role.mention}" in (await pick(admin, screen, ROLE_MENU, 0, role)).text
    loud = room.join("@everyone <@&1>")
    await score(loud, MONDAY + timedelta(days=6), 90)
    await room.wait(days=7, hours=6)
    await room.recaps()
    await win(loud)
    await room.tick(seconds=10)
    await pick(admin, await setting(admin, "Ping"), ROLE_MENU, 0)
    await room.wait(days=1)
    await room.recaps()
    sent = [r for r in room.env.http_requests if r.path.startswith("/channels") and r.json]
    pinged = [(r.method, list(map(int, r.json["allowed_mentions"].get("roles", [])))) for r in sent]
    assert pinged[:3] == [("POST", []), ("POST", []), ("POST", [role.id])]
    # Word of the win and the post's edit are sent side by side, in either order.
    assert sorted(pinged[3:]) == [("PATCH", []), ("POST", []), ("POST", [])]


@pytest.mark.both_databases
async def test_the_champions_role_moves_and_waits_for_a_missing_permission(room, one, two):
    admin = await manager(room)
    role = await champions_role(admin)
    await score(one, MONDAY, 90)
    await room.wait(days=7, hours=6)
    await room.recaps()
    assert holders(room, role) == {one.id}
    await score(two, room.clock().date(), 90)
    await room.wait(days=7)
    room.env.inject_error("DELETE", "/guilds/*/roles/*", status=403, code=50013)
    for _ in range(2):
        await room.recaps()
    assert holders(room, role) == {one.id, two.id}
    assert any("two wins the week" in room.see_stored(m).text for m in room.channel.history())
    assert "I need Manage Roles" in (await admin.slash("setup")).text
    await room.recaps()
    assert holders(room, role) == {two.id}
    assert (
        "⚠️" not in (await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0)).text
    )
    await room.recaps()
    assert holders(room, role) == set()


async def test_a_champion_is_never_given_a_moderators_powers(room):
    admin = await manager(room)
    role = room.guild.create_role("mods", permissions=discord.Permissions(ban_members=True))
    refusal = await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, role)
    assert "moderator's powers" in refusal.text
    assert "Champion's role" not in (await admin.slash("setup")).text


async def test_the_champions_role_must_be_below_the_choosers_highest(room):
    above, own, below = map(room.guild.create_role, ("above", "own", "below"))
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    admin = room.join("admin", roles=[own, room.guild.create_role("boss", permissions=powers)])
    for role in (above, own):
        refusal = await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, role)
        assert refusal.text == "That role is not below your own highest, so you cannot give it out."
    assert "Champion's role" not in (await admin.slash("setup")).text
    screen = await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, below)
    assert f"**Champion's role** · {below.mention}" in screen.text


async def test_a_servers_owner_needs_no_role_to_choose_the_champions(room):
    user = room.env.create_user("owner")
    guild = room.env.create_guild("Theirs", owner=user)
    owner = RoomPerson(room, guild.add_member(user), guild.create_text_channel("cards"))
    role = guild.create_role("champion")
    screen = await pick(owner, await setting(owner, "Champion's role"), ROLE_MENU, 0, role)
    assert f"**Champion's role** · {role.mention}" in screen.text


async def test_managing_one_channels_permissions_is_not_enough_to_choose_the_champions_role(room):
    boss = room.guild.create_role("boss", permissions=discord.Permissions(manage_guild=True))
    role = room.guild.create_role("champion")
    theirs = {boss: discord.PermissionOverwrite(manage_roles=True)}
    for channel in room.channel, room.guild.create_text_channel("theirs", overwrites=theirs):
        admin = room.join("admin", channel, roles=[boss])
        refusal = await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, role)
        assert refusal.text == "Choosing a role to be given out needs the Manage Roles permission."


async def test_no_champions_role_is_taken_where_the_bot_cannot_see_the_roles(room):
    admin, role = await manager(room), room.guild.create_role("champion")
    room.env.inject_error("GET", f"/guilds/{room.guild.id}", status=404, code=10004)
    refusal = await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, role)
    assert "cannot see this server's roles" in refusal.text
    assert "Champion's role" not in (await admin.slash("setup")).text


async def test_private_boards_hold_in_this_server_only(room, one):
    admin = await manager(room)
    await admin.press(await setting(admin, "Game boards"), "Make boards private")
    assert (await one.slash("new", deal=1)).private
    assert not (await one.elsewhere().slash("new", deal=1)).private
    await admin.press(await setting(admin, "Game boards"), "Make boards public")
    assert not (await one.slash("new", deal=1)).private


async def test_the_panel_works_for_anyone_and_stays_as_it_is(room, one):
    admin = await manager(room)
    panel = await admin.press(await admin.slash("setup"), "Post a panel to pin")
    assert (panel.private, panel.enabled) == (
        False,
        ["Play", "Daily", "Puzzle", "Learn", "Race night"],
    )
    await room.restart()
    for label, says in (
        ("Daily", "daily, 2 Mar"),
        ("Puzzle", "Puzzle for 2 Mar"),
        ("Learn", "esson"),
    ):
        assert says in (await one.press(panel, label)).text
    assert (await one.press(panel, "Play")).id != panel.id
    assert room.see(panel.handle).components == panel.components


@pytest.mark.both_databases
async def test_a_server_that_only_solves_puzzles_keeps_its_post(room, one):
    await manager(room)
    await one.slash("rules")
    await room.wait(days=10)
    async with room.services.database.write() as connection:
        await save_puzzle_result(connection, one.id, room.clock().date(), 1, solved=True)
    await room.wait(days=1)
    (post,) = await room.recaps()
    assert "one (Puzzle)" in post.text


async def test_the_screen_says_whose_boards_are_public(room, one):
    shown = await (await manager(room)).slash("setup")
    assert shown.text.splitlines()[-3:] == [
        "**Featured daily** · Automatic",
        "**Game boards** · public, but newcomers' are private",
        "**Race night** · none",
    ]
    assert (await one.slash("new")).private


async def test_word_of_a_win_is_on_until_a_manager_turns_it_off(room):
    admin = await manager(room)
    page = await setting(admin, "Word of a win")
    for label, is_on in (("Turn off", False), ("Turn on", True)):
        page = await admin.press(page, label)
        assert (await find_server(room.services, room.guild.id)).tells_wins is is_on

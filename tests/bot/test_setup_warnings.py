"""Set-up says what is wrong with the channel and the roles, and a champion gets their role."""

import discord
import pytest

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
from winery.data.server.champions import current_holders


def warnings(shown):
    return [line.removeprefix("⚠️ ") for line in shown.text.splitlines() if line.startswith("⚠️")]


def deny(room, name, **permissions):
    overwrites = {room.guild.default_role: discord.PermissionOverwrite(**permissions)}
    return room.guild.create_text_channel(name, overwrites=overwrites)


def bots_role(room):
    roles = room.env.backend.get_guild(room.guild.id).roles.values()
    return next(one for one in roles if one.managed)


async def win_the_week(room, person):
    await score(person, room.clock().date(), 90)
    await room.wait(days=7, hours=6 * (room.clock().date() == MONDAY))
    await room.recaps()


async def test_a_champions_role_above_the_bots_own_is_warned_of(room):
    admin = await manager(room)
    await champions_role(admin)
    assert warnings(await admin.slash("setup")) == []
    bots_role(room).position = 0
    assert warnings(await admin.slash("setup")) == [
        "The champion's role is above my own, so I cannot give it. "
        "In Server Settings → Roles, drag mine above it."
    ]


async def test_a_deleted_role_is_not_given_or_offered_and_another_can_be_picked(room, one):
    admin = await manager(room)
    role, ping = await champions_role(admin), room.guild.create_role("ping", mentionable=True)
    await pick(admin, await setting(admin, "Ping"), ROLE_MENU, 0, ping)

    async def roles_chosen():
        pages = [await setting(admin, name) for name in ("Ping", "Champion's role")]
        return [len(page.all(ROLE_MENU)[0].get("default_values", [])) for page in pages]

    assert await roles_chosen() == [1, 1]
    for gone in role, ping:
        room.env.backend.delete_role(room.guild.id, gone.id)
    await win_the_week(room, one)
    await room.recaps()
    async with room.services.database.read() as connection:
        assert await current_holders(connection) == set()
    assert sum(r.path.endswith(f"/roles/{role.id}") for r in room.env.http_requests) == 1
    screen = await admin.slash("setup")
    assert warnings(screen) == [
        "The role to ping has been deleted. Pick another.",
        "The champion's role has been deleted, so nobody has it. Pick another.",
    ]
    assert await roles_chosen() == [0, 0]
    another = await champions_role(admin)
    await room.recaps()
    assert holders(room, another) == {one.id}


async def test_a_role_that_gains_a_moderators_powers_is_not_given_until_it_loses_them(
    room, one, two
):
    admin = await manager(room)
    role = await champions_role(admin)
    stored = room.env.backend.get_guild(room.guild.id).roles[role.id]
    await win_the_week(room, one)
    stored.permissions = discord.Permissions(ban_members=True).value
    await win_the_week(room, two)
    assert holders(room, role) == set()
    assert warnings(await admin.slash("setup")) == [
        "The champion's role has gained a moderator's powers, so I do not give it."
    ]
    await room.recaps()
    assert holders(room, role) == set()
    stored.permissions = 0
    await admin.slash("setup")
    await room.recaps()
    assert holders(room, role) == {two.id}


@pytest.mark.parametrize("leaves", [False, True])
async def test_a_champion_who_lost_the_role_and_wins_again_has_it(room, one, leaves):
    role = await champions_role(await manager(room))
    await win_the_week(room, one)
    if leaves:
        room.guild.remove_member(one.actor)
        room.guild.add_member(one.actor.user)
    else:
        room.env.backend.remove_member_role(room.guild.id, one.id, role.id)
    assert holders(room, role) == set()
    await win_the_week(room, one)
    assert holders(room, role) == {one.id}


async def test_warnings_are_for_the_channel_that_posts_go_to(room):
    admin, plain = await manager(room), deny(room, "plain", attach_files=False)
    away = RoomPerson(room, admin.actor, plain)
    assert warnings(await away.slash("setup")) == []
    await away.press(await away.slash("setup"), "Use this channel")
    text_only = f"Without Attach Files in <#{plain.id}>, boards and podiums there are text."
    assert warnings(await admin.slash("setup")) == [text_only]
    room.env.backend.delete_channel(plain.id)
    assert warnings(await admin.slash("setup")) == [
        "The channel for the day's post has been deleted. Pick another."
    ]


async def test_a_ping_is_judged_by_the_channel_that_posts_go_to(room):
    admin, quiet = await manager(room), deny(room, "quiet", mention_everyone=False)
    away, role = RoomPerson(room, admin.actor, quiet), room.guild.create_role("players")
    screen = await pick(away, await setting(away, "Ping"), ROLE_MENU, 0, role)
    assert (f"**Ping** · {role.mention}" in screen.text, warnings(screen)) == (True, [])
    await away.press(screen, "Use this channel")
    screen = await admin.slash("setup")
    assert warnings(screen) == [
        "The ping is silent. In that role's settings, allow anyone to mention it."
    ]
    screen = await setting(admin, "Ping")
    assert "cannot ping that role" in (await pick(admin, screen, ROLE_MENU, 0, role)).text


async def test_set_up_opens_when_discord_will_not_describe_the_server(room):
    admin = await manager(room)
    role = await champions_role(admin)
    room.env.inject_error("GET", f"/guilds/{room.guild.id}", status=404, code=10004)
    screen = await admin.slash("setup")
    assert (f"**Champion's role** · {role.mention}" in screen.text, warnings(screen)) == (True, [])

"""A server's manager, and results that are stored without being played."""

from datetime import date

import discord

from winery.data.modes.daily import Result
from winery.data.server.settings import save_member
from winery.play.modes.daily.standings import record
from winery.play.server.divisions import place_player

ROLE_MENU = 6
MONDAY = date(2026, 3, 2)
"""The day on which the room's clock starts, at noon."""


async def manager(room):
    """They have turned the day's post on."""
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    admin = room.join("admin", roles=[room.guild.create_role("boss", permissions=powers)])
    await admin.press(await admin.slash("setup"), "Use this channel")
    return admin


async def setting(admin, name):
    """Set-up's page for one setting."""
    return await admin.choose(await admin.slash("setup"), name)


async def pick(person, shown, kind, index, *values):
    """In a menu of roles."""
    custom_id = shown.all(kind)[index]["custom_id"]
    result = await person.actor.select(shown.handle, list(values), custom_id=custom_id)
    return person.room.see((result.followups or [result.response])[-1])


async def champions_role(admin):
    role = admin.room.guild.create_role("champion")
    roles = admin.room.env.backend.get_guild(admin.room.guild.id).roles.values()
    next(one for one in roles if one.managed).position = 99
    await pick(admin, await setting(admin, "Champion's role"), ROLE_MENU, 0, role)
    return role


def holders(room, role):
    members = room.env.backend.get_guild(room.guild.id).members
    return {id_ for id_, member in members.items() if role.id in member.role_ids}


async def score(person, day, points, rules="fortress", *, won=True):
    figures = {"won": won, "cards_home": 52 if won else 20, "moves": 200 - points, "seconds": 90}
    async with person.room.services.database.write() as connection:
        await save_member(connection, person.id, person.room.guild.id, person.actor.user.name)
        await record(connection, Result(person.id, rules, day, 1, points=points, **figures))
        await place_player(connection, person.id, day, person.room.clock())


async def announcements(room):
    await room.recaps()
    shown = map(room.see_stored, room.channel.history())
    return [message for message in shown if message.text.startswith("## 🏆")]


async def board(person, **options):
    return (await person.slash("leaderboard", **options)).text.splitlines()[2:]

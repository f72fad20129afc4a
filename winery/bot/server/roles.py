"""Giving the champion's role, and taking it back."""

import discord

from winery.bot.outbox import failures
from winery.bot.outbox.sender import Delivery, delivers
from winery.play.players.settings import servers_language
from winery.play.server.roles import SetRole, record_role, should_hold
from winery.play.server.settings import change_server
from winery.words import speaking, tr

MODERATOR_POWERS = discord.Permissions.elevated() | discord.Permissions(
    mention_everyone=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    manage_nicknames=True,
    manage_events=True,
    pin_messages=True,
    view_audit_log=True,
)


def has_moderator_powers(role: discord.Role | None) -> bool:
    return bool(role and role.permissions.value & MODERATOR_POWERS.value)


@delivers(SetRole, cost=3)
async def set_role(delivery: Delivery, send: SetRole) -> None:
    """A role that has gained a moderator's powers since it was chosen is never given."""
    services = delivery.services
    is_champion = await should_hold(services, send)
    try:
        guild = await delivery.client.fetch_guild(send.server_id, with_counts=False)
        holds = is_champion and not has_moderator_powers(guild.get_role(send.role_id))
        with speaking(await servers_language(services, send.server_id)):
            holds &= await _move_role(guild, send, holds=holds)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await change_server(services, send.server_id, role_refused=True)
        raise
    if is_champion and not holds:  # It is not tried again until a manager has opened set-up.
        await change_server(services, send.server_id, role_refused=True)
    await record_role(services, send, holds=holds)


async def _move_role(guild: discord.Guild, send: SetRole, *, holds: bool) -> bool:
    """False if the role has been deleted. Nothing is needed for someone who has left."""
    try:
        member = await guild.fetch_member(send.player_id)
        change = member.add_roles if holds else member.remove_roles
        # Translators: The reason for giving or taking a role, in the server's audit log.
        await change(discord.Object(send.role_id), reason=tr("Winery's champion of the week"))
    except discord.NotFound as error:
        return error.code != failures.UNKNOWN_ROLE
    return True

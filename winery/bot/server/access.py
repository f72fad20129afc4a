"""What the bot may do in a server, and refusing a channel or a role that would not work.

It has no intents, so it asks Discord each time.
"""

import asyncio
from dataclasses import dataclass, field

import discord
from discord import Forbidden, NotFound, Permissions, Thread

from winery.bot.core.request import Request
from winery.bot.outbox import failures
from winery.bot.server.champions import MODERATOR_POWERS
from winery.engine.errors import Refusal
from winery.words import tr


@dataclass(frozen=True)
class Access:
    """Whatever Discord would not say is left out, and nothing is concluded about it."""

    me: discord.Member | None = None
    channels: dict[int, Permissions | None] = field(default_factory=dict)
    """None for a channel that has been deleted."""

    def role(self, role_id: int | None) -> discord.Role | None:
        return self.me.guild.get_role(role_id) if self.me and role_id else None

    def is_deleted(self, role_id: int | None) -> bool:
        return bool(self.me and role_id and not self.role(role_id))

    def lacks(self, channel_id: int | None, needed: Permissions) -> bool:
        allowed = self.channels.get(channel_id or 0)
        return allowed is not None and not allowed.is_superset(needed)

    def has_lost(self, channel_id: int | None) -> bool:
        return channel_id in self.channels and self.channels[channel_id] is None


async def read_access(request: Request, *channel_ids: int | None, roles: bool = False) -> Access:
    """It makes no request if the interaction itself says all that is wanted."""
    interaction, client = request.interaction, request.interaction.client
    in_thread = isinstance(interaction.channel, discord.Thread)
    here = _in_thread(interaction.app_permissions) if in_thread else interaction.app_permissions
    channels: dict[int, Permissions | None] = {interaction.channel_id or 0: here}
    others = {one for one in channel_ids if one and one not in channels}
    if not (roles or others):
        return Access(None, channels)
    try:
        guild = await client.fetch_guild(interaction.guild_id or 0, with_counts=False)
        me = await guild.fetch_member(client.user.id)
    except failures.UNDELIVERED:
        return Access(None, channels)
    for found in await asyncio.gather(*(_read_channel(me, one) for one in others)):
        channels |= found
    return Access(me, channels)


async def _read_channel(me: discord.Member, channel_id: int) -> dict[int, Permissions | None]:
    try:
        channel = await me.guild.fetch_channel(channel_id)
        if isinstance(channel, discord.Thread):
            parent = await me.guild.fetch_channel(channel.parent_id)
            return {channel_id: _in_thread(parent.permissions_for(me))}
    except discord.NotFound:
        return {channel_id: None}
    except failures.UNDELIVERED as error:
        return {channel_id: Permissions.none()} if failures.is_not_allowed(error) else {}
    return {channel_id: channel.permissions_for(me)}


def _in_thread(allowed: Permissions) -> Permissions:
    """With Send Messages saying whether the bot may write in the thread."""
    changed = Permissions(allowed.value)
    changed.send_messages = allowed.send_messages_in_threads
    return changed


def server_to_set_up(request: Request) -> int:
    """The bot need not be in it."""
    return request.managed_server(
        in_a_dm=tr("Setting up is done in a server, not in a DM."),
        not_allowed=tr("Setting up needs the Manage Server permission."),
    )


def managed_server(request: Request) -> int:
    server_id = server_to_set_up(request)
    check_bot_is_present(request)
    return server_id


def check_bot_is_present(request: Request) -> None:
    if not request.bot_is_present:
        raise Refusal(tr("I am installed for you but not in this server, so I cannot post here."))


async def check_channel(request: Request, channel: int) -> None:
    interaction = request.interaction
    try:
        # If only the commands are installed, this fails though the permissions below look right.
        await interaction.client.fetch_channel(channel)
    except Forbidden as error:
        if failures.is_temporary(error):
            raise
        raise Refusal(
            tr(
                "I cannot see that channel. Give me View Channel there; if I am not in the member "
                "list, add me to the server with the host's invite link."
            )
        ) from None
    if channel == interaction.channel_id:
        allowed = interaction.app_permissions
        if isinstance(interaction.channel, Thread):
            if not (allowed.view_channel and allowed.send_messages_in_threads):
                raise Refusal(tr("I cannot post in this thread; give me Send Messages in Threads."))
            return
    elif bits := request.resolved("channels").get("app_permissions"):
        allowed = Permissions(int(bits))
    else:
        return
    if not (allowed.view_channel and allowed.send_messages):
        raise Refusal(
            tr(
                "I cannot post in that channel; give me View Channel and Send Messages there, "
                "or pick another."
            )
        )


async def chosen_ping_role(request: Request, channel_id: int | None) -> int:
    """`channel_id` is where the day's post goes, if it is on."""
    role = int(request.resolved("roles")["id"])
    if role == request.interaction.guild_id:
        raise Refusal(tr("I never ping everyone; make a role that people can choose to have."))
    if request.resolved("roles").get("mentionable"):
        return role
    channel_id = channel_id or request.interaction.channel_id
    if (await read_access(request, channel_id)).lacks(
        channel_id, Permissions(mention_everyone=True)
    ):
        raise Refusal(tr("I cannot ping that role; in its settings, allow anyone to mention it."))
    return role


async def chosen_champion_role(request: Request) -> int:
    """Refuses a role with moderator permissions, or one that the caller may not give."""
    role = request.resolved("roles")
    if role.get("managed") or int(role["id"]) == request.interaction.guild_id:
        raise Refusal(tr("That role cannot be given to anyone; make one just for champions."))
    if int(role["permissions"]) & MODERATOR_POWERS.value:
        raise Refusal(tr("That role has a moderator's powers; make one just for champions."))
    await _check_may_give(request, int(role["id"]))
    return int(role["id"])


async def _check_may_give(request: Request, role_id: int) -> None:
    """Apply Discord's own rule for who may give a role.

    An interaction has neither the positions of the caller's roles nor the server's owner, and its
    permissions are those of one channel, so the server is fetched.
    """
    try:
        guild = await request.interaction.client.fetch_guild(
            managed_server(request), with_counts=False
        )
        member = await guild.fetch_member(request.caller.id)
    except (Forbidden, NotFound) as error:
        if failures.is_temporary(error):
            raise
        raise Refusal(
            tr("I cannot see this server's roles; add me to it with the host's invite link.")
        ) from None
    if not member.guild_permissions.manage_roles:
        raise Refusal(tr("Choosing a role to be given out needs the Manage Roles permission."))
    role = guild.get_role(role_id)
    if role is None or not (member.id == guild.owner_id or role < member.top_role):
        raise Refusal(tr("That role is not below your own highest, so you cannot give it out."))

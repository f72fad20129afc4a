"""Whether a server's channels and roles will work: refusals when chosen, and warnings later.

The bot has no intents, so it asks Discord each time.
"""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field

import discord
from discord import Permissions

from winery.bot.core.request import Request
from winery.bot.outbox import failures
from winery.data.server.settings import Server
from winery.engine.errors import Refusal
from winery.words import tr

_TO_POST = Permissions(view_channel=True, send_messages=True)
_TO_PING = Permissions(mention_everyone=True)
_MODERATOR_POWERS = Permissions.elevated() | Permissions(
    mention_everyone=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    manage_nicknames=True,
    manage_events=True,
    pin_messages=True,
    view_audit_log=True,
)


@dataclass(frozen=True)
class Access:
    """What the bot may do in a server. Nothing is concluded from what Discord would not say."""

    me: discord.Member | None = None
    channels: dict[int, Permissions | None] = field(default_factory=dict)
    """None for a channel that has been deleted."""

    def role(self, role_id: int | None) -> discord.Role | None:
        return self.me.guild.get_role(role_id) if self.me and role_id else None

    def has(self, role_id: int | None) -> bool:
        """Whether a role has been chosen, and is not known to be deleted."""
        return bool(role_id and (self.role(role_id) or not self.me))

    def lacks(self, channel_id: int | None, needed: Permissions) -> bool:
        allowed = self.channels.get(channel_id or 0)
        return allowed is not None and not allowed.is_superset(needed)

    def has_lost(self, channel_id: int | None) -> bool:
        return channel_id in self.channels and self.channels[channel_id] is None


async def read_access(request: Request, *channel_ids: int | None, roles: bool = False) -> Access:
    """Read the bot's permissions, with no request if the interaction says all that is wanted."""
    interaction, client = request.interaction, request.interaction.client
    in_thread = isinstance(interaction.channel, discord.Thread)
    here = _in_thread(interaction.app_permissions) if in_thread else interaction.app_permissions
    channels: dict[int, Permissions | None] = {interaction.channel_id or 0: here}
    others = {one for one in channel_ids if one and one not in channels}
    assert client.user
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
    """Return the permissions, with Send Messages saying whether the bot may write in a thread."""
    changed = Permissions(allowed.value)
    changed.send_messages = allowed.send_messages_in_threads
    return changed


def has_moderator_powers(role: discord.Role | None) -> bool:
    return bool(role and role.permissions.value & _MODERATOR_POWERS.value)


async def check_can_post(request: Request, channel_id: int | None) -> None:
    """Refuse a race night in a channel that is gone, or that the bot cannot write in."""
    access = await read_access(request, channel_id)
    if access.has_lost(channel_id):
        raise Refusal(tr("The channel for it has been deleted; pick another in set-up first."))
    if access.lacks(channel_id, _TO_POST):
        raise Refusal(
            tr(
                "I post a race night myself, so I need View Channel and Send Messages "
                "in its channel."
            )
        )


async def check_channel(request: Request, channel: int) -> None:
    """Refuse a channel for the day's post that the bot cannot see or write in."""
    interaction = request.interaction
    try:
        # If only the commands are installed, this fails though the permissions below look right.
        await interaction.client.fetch_channel(channel)
    except discord.Forbidden as error:
        if failures.is_temporary(error):
            raise
        raise Refusal(
            tr(
                "I cannot see that channel. Give me View Channel there; if I am not in the member "
                "list, add me to the server with the host's invite link."
            )
        ) from None
    if channel == interaction.channel_id:
        lacks = (await read_access(request)).lacks(channel, _TO_POST)
        if lacks and isinstance(interaction.channel, discord.Thread):
            raise Refusal(tr("I cannot post in this thread; give me Send Messages in Threads."))
    else:
        bits = request.resolved("channels").get("app_permissions") or _TO_POST.value
        lacks = not Permissions(int(bits)).is_superset(_TO_POST)
    if lacks:
        raise Refusal(
            tr(
                "I cannot post in that channel; give me View Channel and Send Messages there, "
                "or pick another."
            )
        )


async def chosen_ping_role(request: Request, channel_id: int | None) -> int:
    """Return the role picked, if it can be pinged in the day's post's channel, or else here."""
    role = int(request.resolved("roles")["id"])
    if role == request.interaction.guild_id:
        raise Refusal(tr("I never ping everyone; make a role that people can choose to have."))
    channel_id = channel_id or request.interaction.channel_id
    is_open = request.resolved("roles").get("mentionable")
    if not is_open and (await read_access(request, channel_id)).lacks(channel_id, _TO_PING):
        raise Refusal(tr("I cannot ping that role; in its settings, allow anyone to mention it."))
    return role


async def chosen_champion_role(request: Request) -> int:
    """Return the role picked, unless it has a moderator's powers or the caller may not give it."""
    role = request.resolved("roles")
    if role.get("managed") or int(role["id"]) == request.interaction.guild_id:
        raise Refusal(tr("That role cannot be given to anyone; make one just for champions."))
    if int(role["permissions"]) & _MODERATOR_POWERS.value:
        raise Refusal(tr("That role has a moderator's powers; make one just for champions."))
    await _check_may_give(request, int(role["id"]))
    return int(role["id"])


async def _check_may_give(request: Request, role_id: int) -> None:
    """Apply Discord's own rule for who may give a role.

    An interaction has neither the positions of the caller's roles nor the server's owner, and its
    permissions are those of one channel, so the server is fetched.
    """
    interaction = request.interaction
    try:
        guild = await interaction.client.fetch_guild(interaction.guild_id or 0, with_counts=False)
        member = await guild.fetch_member(request.caller.id)
    except (discord.Forbidden, discord.NotFound) as error:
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


def warnings(access: Access, server: Server, here: int | None, night: int | None) -> Iterator[str]:
    """Yield what is wrong with the channel for posts, the race night's channel and each role.

    While there is no channel for posts, the one `here` is checked.
    """
    channel = server.channel_id or here
    mention = f"<#{channel}>"
    if access.has_lost(channel):
        yield tr("The channel for the day's post has been deleted. Pick another.")
    elif server.refused and server.channel_id:
        yield tr(
            "Discord refused the last one. I need View Channel and Send Messages in {channel}.",
            channel=mention,
        )
    elif server.channel_id and access.lacks(channel, _TO_POST):
        yield tr(
            "To post in {channel} I need View Channel and Send Messages there.", channel=mention
        )
    elif access.lacks(channel, Permissions(attach_files=True)):
        yield tr(
            "Without Attach Files in {channel}, boards and podiums there are text.", channel=mention
        )

    if access.has_lost(night):
        yield tr("The race night's channel has been deleted. Stop it, and start another.")
    elif access.lacks(night, _TO_POST):
        yield tr(
            "To post the race night I need View Channel and Send Messages in {channel}.",
            channel=f"<#{night}>",
        )

    ping = access.role(server.ping_role)
    if server.ping_role and not access.has(server.ping_role):
        yield tr("The role to ping has been deleted. Pick another.")
    elif ping and not ping.mentionable and access.lacks(server.channel_id, _TO_PING):
        yield tr("The ping is silent. In that role's settings, allow anyone to mention it.")

    if server.champion_role and (warning := _champion_warning(access, server)):
        yield warning


def _champion_warning(access: Access, server: Server) -> str | None:
    if not access.has(server.champion_role):
        return tr("The champion's role has been deleted, so nobody has it. Pick another.")
    if access.me and (role := access.role(server.champion_role)):
        if has_moderator_powers(role):
            return tr("The champion's role has gained a moderator's powers, so I do not give it.")
        if not access.me.guild_permissions.manage_roles:
            return tr("To give the champion's role I need Manage Roles.")
        if role >= access.me.top_role:
            return tr(
                "The champion's role is above my own, so I cannot give it. "
                "In Server Settings → Roles, drag mine above it."
            )
    if server.role_refused:
        return tr(
            "To move the champion's role I need Manage Roles, and my own role above it. "
            "If this server requires 2FA for moderators, whoever hosts me needs it too. "
            "Once that is so, open this screen again and I will retry."
        )
    return None

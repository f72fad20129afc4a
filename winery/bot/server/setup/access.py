"""What the bot may do in a server. It has no intents, so it asks Discord each time."""

import asyncio
from dataclasses import dataclass, field

import discord
from discord import Permissions

from winery.bot.core.request import Request
from winery.bot.sending import failures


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

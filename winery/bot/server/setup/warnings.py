"""What set-up warns a manager of."""

from discord import Permissions

from winery.bot.server.roles import has_moderator_powers
from winery.bot.server.setup.access import Access
from winery.data.server.servers import Server
from winery.words import tr

TO_POST = Permissions(view_channel=True, send_messages=True)


def channel_warnings(access: Access, server: Server, here: int | None) -> list[str]:
    """About the channel that posts go to, or this one while there is none."""
    channel = server.channel_id or here
    mention = f"<#{channel}>"
    if access.has_lost(channel):
        return [tr("The channel for the day's post has been deleted. Pick another.")]
    if server.refused and server.channel_id:
        return [
            tr(
                "Discord refused the last one. I need View Channel and Send Messages in {channel}.",
                channel=mention,
            )
        ]
    if server.channel_id and access.lacks(channel, TO_POST):
        return [
            tr("To post in {channel} I need View Channel and Send Messages there.", channel=mention)
        ]
    if access.lacks(channel, Permissions(attach_files=True)):
        return [
            tr(
                "Without Attach Files in {channel}, boards and podiums there are text.",
                channel=mention,
            )
        ]
    return []


def race_night_warnings(access: Access, channel: int | None) -> list[str]:
    if access.has_lost(channel):
        return [tr("The race night's channel has been deleted. Stop it, and start another.")]
    if access.lacks(channel, TO_POST):
        return [
            tr(
                "To post the race night I need View Channel and Send Messages in {channel}.",
                channel=f"<#{channel}>",
            )
        ]
    return []


def ping_warnings(access: Access, server: Server) -> list[str]:
    if access.is_deleted(server.ping_role):
        return [tr("The role to ping has been deleted. Pick another.")]
    role = access.role(server.ping_role)
    needed = Permissions(mention_everyone=True)
    if role and not role.mentionable and access.lacks(server.channel_id, needed):
        return [tr("The ping is silent. In that role's settings, allow anyone to mention it.")]
    return []


def champion_warnings(access: Access, server: Server) -> list[str]:
    if access.is_deleted(server.champion_role):
        return [tr("The champion's role has been deleted, so nobody has it. Pick another.")]
    if access.me and (role := access.role(server.champion_role)):
        if has_moderator_powers(role):
            return [tr("The champion's role has gained a moderator's powers, so I do not give it.")]
        if not access.me.guild_permissions.manage_roles:
            return [tr("To give the champion's role I need Manage Roles.")]
        if role >= access.me.top_role:
            return [
                tr(
                    "The champion's role is above my own, so I cannot give it. "
                    "In Server Settings → Roles, drag mine above it."
                )
            ]
    if server.champion_role and server.role_refused:
        return [
            tr(
                "To move the champion's role I need Manage Roles, and my own role above it. "
                "If this server requires 2FA for moderators, whoever hosts me needs it too. "
                "Once that is so, open this screen again and I will retry."
            )
        ]
    return []

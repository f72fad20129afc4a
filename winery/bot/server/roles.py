"""Giving the champion's role, and taking it back."""

from contextlib import suppress

import discord

from winery.bot.sending import failures
from winery.bot.sending.sender import Delivery, delivers
from winery.play.server.roles import SetRole, record_role, should_hold
from winery.play.server.settings import change_server


@delivers(SetRole, cost=3)
async def set_role(delivery: Delivery, send: SetRole) -> None:
    club = delivery.club
    holds = await should_hold(club, send)
    try:
        guild = await delivery.client.fetch_guild(send.server_id, with_counts=False)
        with suppress(discord.NotFound):  # They have left, or the role is gone.
            member = await guild.fetch_member(send.player_id)
            change = member.add_roles if holds else member.remove_roles
            await change(discord.Object(send.role_id), reason="Winery's champion of the week")
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await change_server(club, send.server_id, role_refused=True)
        raise
    await record_role(club, send, holds=holds)

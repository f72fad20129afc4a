"""Posting the recaps that are due."""

import logging

import discord

from winery.bot import failures
from winery.bot.screen import build
from winery.bot.screens.daily import recap_screen
from winery.play.club import Club
from winery.play.daily.recaps import change_server, claim_recaps

log = logging.getLogger(__name__)


async def post_recaps(client: discord.Client, club: Club) -> None:
    async for recap in claim_recaps(club):
        server = recap.server
        channel = client.get_partial_messageable(server.channel_id or 0)
        view = (await build(recap_screen(recap), attach=False)).view
        try:
            # If an attempt that seemed to fail did arrive, the nonce makes Discord drop the retry.
            await channel.send(view=view, nonce=f"{server.id:x}{recap.day:%y%m%d}")
        except failures.UNDELIVERED as error:
            log.warning("The recap for server %s was not posted: %s", server.id, error)
            if failures.is_passing(error):
                await change_server(club, server.id, recapped=server.recapped)
            elif failures.code(error) == failures.UNKNOWN_CHANNEL:
                await change_server(club, server.id, channel_id=None)
            else:
                await change_server(club, server.id, refused=True)

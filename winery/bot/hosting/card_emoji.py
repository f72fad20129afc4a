"""Uploading the keypad's card faces as the application's emoji."""

import asyncio
import logging

import discord

from winery.bot.display import screen
from winery.bot.outbox import failures
from winery.render.cards import draw_key_face

log = logging.getLogger(__name__)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 60, 3600


async def load_card_emoji(client: discord.Client, *, upload: bool) -> None:
    """Upload the emoji that Discord's list lacks, and use them once they are all there."""
    ids = {emoji.name: emoji.id for emoji in await client.fetch_application_emojis()}
    screen.use(ids)
    for face in screen.FACES if upload else ():
        if face.name not in ids:
            image = await asyncio.to_thread(draw_key_face, *face)
            ids[face.name] = (await client.create_application_emoji(name=face.name, image=image)).id
    screen.use(ids)


async def keep_card_emoji(client: discord.Client, *, upload: bool) -> None:
    """Load the emoji until they are all there, and then hourly, as someone may delete one.

    Of several processes, only one should `upload`. The others wait for its emoji to appear.
    """
    pause = _SHORTEST_PAUSE
    while True:
        try:
            await load_card_emoji(client, upload=upload)
        except failures.UNDELIVERED as error:
            log.warning("The card faces for the keypad will be tried again later: %s", error)
        except Exception:
            log.exception("The card faces for the keypad could not be loaded")
        await asyncio.sleep(_LONGEST_PAUSE if screen.usable() else pause)
        pause = min(2 * pause, _LONGEST_PAUSE)

"""Giving the application an emoji for each card, without making anything wait for it.

Discord's list is the only record of what has been uploaded, so an upload that was cut short is
finished by the next one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from winery.bot.display import screen
from winery.bot.outbox import failures
from winery.render.cards import draw_key_face

log = logging.getLogger(__name__)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 60, 3600


@asynccontextmanager
async def keeping_card_emoji(client: discord.Client, *, upload: bool) -> AsyncIterator[None]:
    """Of several processes, only one should `upload`. The others wait for its emoji to appear."""
    task = asyncio.create_task(_keep(client, upload))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def load_card_emoji(client: discord.Client, *, upload: bool) -> None:
    """Upload those that are missing, and start to use them if they are all there."""
    ids = {emoji.name: emoji.id for emoji in await client.fetch_application_emojis()}
    screen.use(ids)
    for face in screen.FACES if upload else ():
        if face.name not in ids:
            image = await asyncio.to_thread(draw_key_face, face.card, four_colour=face.four_colour)
            ids[face.name] = (await client.create_application_emoji(name=face.name, image=image)).id
    screen.use(ids)


async def _keep(client: discord.Client, upload: bool) -> None:
    """Once they are all there it still looks every hour, as someone may delete one."""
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

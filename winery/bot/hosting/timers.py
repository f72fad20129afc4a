"""Running everything that repeats: the timed jobs, the sender and the upload of card emoji.

Each has a task of its own, so none waits for another.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

import discord

from winery.bot.client import Winery
from winery.bot.display import screen
from winery.bot.outbox import failures
from winery.bot.outbox.sender import TICK
from winery.play.runtime.services import Services, stop_if_cancelled
from winery.play.runtime.timed_jobs import TIMED_JOBS
from winery.play.runtime.upkeep import Backups
from winery.render.cards import draw_key_face

log = logging.getLogger(__name__)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 60, 3600
_PAUSE_AFTER_FAILURE = 2
"""The least seconds before a failed job runs again, so that an outage does not fill the log."""


@asynccontextmanager
async def timers(bot: Winery, *, backups: bool = False) -> AsyncIterator[None]:
    """Run the timed jobs and the sender until the block is left."""
    jobs: list[tuple[float, Callable[[], Awaitable[object]]]] = [
        *((seconds, partial(job, bot.services)) for job, seconds in TIMED_JOBS.items()),
        (TICK, bot.sender.start_due),
        (20, bot.sync_commands),
    ]
    if backups:
        jobs.append((15, Backups(bot.services).renew_if_due))
    tasks = [asyncio.create_task(_repeat(bot.services, *job)) for job in jobs]
    try:
        yield
    finally:
        tasks += bot.sender.tries
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(services: Services, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
    """Run a job at once, and then at each multiple of `seconds`: every 60 is on the minute."""
    while True:
        try:
            await job()
        except Exception:
            log.exception("A timed job failed, and will run again")
            await asyncio.sleep(_PAUSE_AFTER_FAILURE)
        stop_if_cancelled()
        await asyncio.sleep(seconds - services.now().timestamp() % seconds)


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

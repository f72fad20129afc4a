"""What the bot does unprompted. Each reads what is due from the database, so restarts are safe."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from winery.bot.client import Winery
from winery.bot.posts import Edits, update_posts
from winery.bot.recaps import post_recaps
from winery.play.daily.upkeep import keep_dailies

log = logging.getLogger(__name__)


@asynccontextmanager
async def timers(bot: Winery) -> AsyncIterator[None]:
    async def dailies() -> None:
        keep_dailies(bot.club)

    edits: Edits = {}
    jobs = (
        (3600, dailies),
        (60, lambda: post_recaps(bot, bot.club)),
        (1, lambda: update_posts(bot, bot.club, edits)),
    )
    tasks = [asyncio.create_task(_every(*job)) for job in jobs]
    try:
        yield
    finally:
        tasks += edits.values()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await job()
        except Exception:
            log.exception("A timed job failed, and will run again")
        await asyncio.sleep(seconds)

"""What the bot does unprompted. Each reads what is due from the database, so restarts are safe."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from winery.bot.core.client import Winery
from winery.bot.core.router import TIMERS
from winery.bot.sending.post_edits import Edits, update_posts
from winery.play.runtime.background import stop_if_cancelled
from winery.play.runtime.upkeep import keep_backups, tidy

log = logging.getLogger(__name__)


@asynccontextmanager
async def timers(bot: Winery, database_url: str = "") -> AsyncIterator[None]:
    """The database is backed up if its address is given."""
    edits: Edits = {}
    jobs: tuple[tuple[float, Callable[[], Awaitable[object]]], ...] = (
        *((seconds, partial(timer, bot, bot.club)) for seconds, timer in TIMERS),
        (20, bot.sync_commands),
        (300, partial(tidy, bot.club)),
        (1, partial(update_posts, bot, bot.club, edits)),
    )
    if database_url:
        jobs += ((3600, partial(keep_backups, bot.club, database_url)),)
    tasks = [asyncio.create_task(_every(*job)) for job in jobs]
    try:
        yield
    finally:
        tasks += edits.values()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _every(seconds: float, job: Callable[[], Awaitable[object]]) -> None:
    while True:
        try:
            await job()
        except Exception:
            log.exception("A timed job failed, and will run again")
        stop_if_cancelled()
        await asyncio.sleep(seconds)

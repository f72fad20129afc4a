"""What the bot does unprompted. Each reads what is due from the database, so restarts are safe."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from winery.bot.client import Winery
from winery.bot.posts import LONGEST_EDIT, update_posts
from winery.bot.recaps import post_recaps
from winery.play.daily.upkeep import keep_dailies

log = logging.getLogger(__name__)


@asynccontextmanager
async def timers(bot: Winery) -> AsyncIterator[None]:
    async def dailies() -> None:
        keep_dailies(bot.club)

    jobs = (
        (3600, dailies),
        (60, lambda: post_recaps(bot, bot.club)),
        (1, lambda: update_posts(bot, bot.club), LONGEST_EDIT + 1),
    )
    tasks = [asyncio.create_task(_every(*job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _every(seconds: float, job: Callable[[], Awaitable[None]], at_once: int = 1) -> None:
    """Rounds may overlap, so that a slow edit in one server does not hold up the others."""
    room = asyncio.Semaphore(at_once)

    async def one_round() -> None:
        try:
            await job()
        except Exception:
            log.exception("A timed job failed, and will run again")
        finally:
            room.release()

    async with asyncio.TaskGroup() as rounds:
        while await room.acquire():
            rounds.create_task(one_round())
            await asyncio.sleep(seconds)

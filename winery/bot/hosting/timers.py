"""Running the timed jobs and the sender, each in a task, so that none waits for another."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from winery.bot.client import Winery
from winery.bot.outbox.sender import TICK
from winery.play.runtime.services import Job, Services, stop_if_cancelled
from winery.play.runtime.timed_jobs import TIMED_JOBS
from winery.play.runtime.upkeep import Backups

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE = 2
"""The least seconds before a failed job runs again, so that an outage does not fill the log."""


@asynccontextmanager
async def timers(bot: Winery, *, backups: bool = False) -> AsyncIterator[None]:
    """Run the timed jobs and the sender until the block is left."""
    jobs: list[tuple[float, Job]] = [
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


async def _repeat(services: Services, seconds: float, job: Job) -> None:
    """Run a job at once, and then at each multiple of `seconds`: every 60 is on the minute."""
    while True:
        try:
            await job()
        except Exception:
            log.exception("A timed job failed, and will run again")
            await asyncio.sleep(_PAUSE_AFTER_FAILURE)
        stop_if_cancelled()
        await asyncio.sleep(seconds - services.now().timestamp() % seconds)

"""Doing, when a test says so, what the bot's timers would do by themselves."""

import asyncio

from winery.play.runtime.services import _do
from winery.play.runtime.timed_jobs import TIMED_JOBS


async def run_jobs(services, *, periods):
    """Those whose seconds between runs are in this range, ends included."""
    least, most = periods
    for job, seconds in TIMED_JOBS.items():
        if least <= seconds <= most:
            await job(services)


async def run_game_clocks(services):
    await run_jobs(services, periods=(0, 1))


async def run_minute_jobs(services):
    """The day's posts, champions, their roles, and reminders."""
    await run_jobs(services, periods=(2, 60))


async def do_next_chore(services):
    """Run the job that is next in the background queue, if there is one, to its end."""
    queue = services.background
    for key in list(queue._waiting)[:1]:
        queue._first.discard(key)
        await _do(key, queue._waiting.pop(key))


async def send_what_is_due(bot):
    while await bot.sender.start_due():
        await asyncio.gather(*bot.sender.tries)

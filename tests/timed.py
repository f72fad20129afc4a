"""Doing, when a test says so, what the bot's timers would do by themselves."""

import asyncio

from winery.play.runtime.timed_jobs import timed_jobs


async def run_jobs(club, *, periods):
    """Those whose seconds between runs are in this range, ends included."""
    least, most = periods
    for job, seconds in timed_jobs().items():
        if least <= seconds <= most:
            await job(club)


async def run_game_clocks(club):
    await run_jobs(club, periods=(0, 1))


async def run_minute_jobs(club):
    """The day's posts, champions, their roles, and reminders."""
    await run_jobs(club, periods=(2, 60))


async def send_what_is_due(bot):
    while await bot.sender.start_due():
        await asyncio.gather(*bot.sender.tries)

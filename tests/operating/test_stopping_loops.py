"""The endless loops end when told to, even if the job in hand swallows the cancellation."""

import asyncio
from contextlib import suppress

from tests.loopback.process import TIMEOUT
from winery.bot.hosting.timers import timers
from winery.play.runtime.services import BackgroundQueue


def deaf_job(runs, started):
    async def job(*_):
        runs.append(len(runs))
        if not started.is_set():
            started.set()
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()

    return job


async def test_a_timer_ends(room, monkeypatch):
    runs, started = [], asyncio.Event()
    monkeypatch.setattr("winery.bot.hosting.timers.TIMED_JOBS", {deaf_job(runs, started): 1e-6})
    async with asyncio.timeout(TIMEOUT), timers(room.env.bot):
        await started.wait()
    assert runs == [0]


async def test_the_background_queue_ends():
    runs, started, queue = [], asyncio.Event(), BackgroundQueue()
    for key in range(2):
        queue.add(key, deaf_job(runs, started))
    working = asyncio.create_task(queue.run())
    await started.wait()
    working.cancel()
    await asyncio.wait([working], timeout=TIMEOUT)
    assert (working.cancelled(), runs) == (True, [0])

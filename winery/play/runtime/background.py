"""Solver work that no answer waits for. What is queued is done one job at a time."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable

log = logging.getLogger(__name__)

_MOST_WAITING = 1000


Job = Callable[[], Awaitable[object]]


def stop_if_cancelled() -> None:
    """Endless loops call this, as a query that is just finishing can swallow a cancellation."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


class BackgroundQueue:
    """A full queue drops new jobs, so it is only for those that will be asked for again."""

    def __init__(self) -> None:
        self._waiting: OrderedDict[Hashable, Job] = OrderedDict()
        self._added = asyncio.Event()
        self._begun: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, key: Hashable, job: Job, *, first: bool = False) -> None:
        """A job replaces any waiting under the same key, and is dropped if one was begun."""
        if len(self._waiting) < _MOST_WAITING and key not in self._begun:
            self._waiting[key] = job
            if first:
                self._waiting.move_to_end(key, last=False)
            self._added.set()

    def begin(self, key: Hashable, job: Job) -> asyncio.Task[None]:
        """Run a job now, beside the queue, unless one that was begun under this key is running."""
        if key not in self._begun:
            self._begun[key] = asyncio.create_task(_do(key, job))
            self._begun[key].add_done_callback(lambda _: self._begun.pop(key))
        return self._begun[key]

    async def do_next(self) -> None:
        await _do(*self._waiting.popitem(last=False))

    async def run(self) -> None:
        """Cancelling this also ends the jobs that were begun beside the queue."""
        try:
            while await self._added.wait():
                self._added.clear()
                while self._waiting:
                    await self.do_next()
                    stop_if_cancelled()
        finally:
            for task in self._begun.values():
                task.cancel()
            await asyncio.gather(*self._begun.values(), return_exceptions=True)


async def _do(key: Hashable, job: Job) -> None:
    try:
        await job()
    except Exception:
        log.exception("Background work failed: %s", key)

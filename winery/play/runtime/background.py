"""Solver work that nobody is waiting for yet, done one job at a time."""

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

    def add(self, key: Hashable, job: Job, *, first: bool = False) -> None:
        """A job replaces any waiting under the same key."""
        if len(self._waiting) < _MOST_WAITING:
            self._waiting[key] = job
            if first:
                self._waiting.move_to_end(key, last=False)
            self._added.set()

    async def do_next(self) -> None:
        key, job = self._waiting.popitem(last=False)
        try:
            await job()
        except Exception:
            log.exception("Background work failed: %s", key)

    async def run(self) -> None:
        while await self._added.wait():
            self._added.clear()
            while self._waiting:
                await self.do_next()
                stop_if_cancelled()

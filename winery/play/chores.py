"""Work that nobody is waiting for, done one piece at a time."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable

log = logging.getLogger(__name__)

_MOST_WAITING = 1000


class Chores:
    """Each chore is asked for again while its need lasts, so one that is dropped does no harm."""

    def __init__(self) -> None:
        self._waiting: OrderedDict[Hashable, Callable[[], Awaitable[object]]] = OrderedDict()
        self._added = asyncio.Event()

    def add(
        self, key: Hashable, chore: Callable[[], Awaitable[object]], *, first: bool = False
    ) -> None:
        """A chore replaces any waiting under the same key."""
        if len(self._waiting) < _MOST_WAITING:
            self._waiting[key] = chore
            if first:
                self._waiting.move_to_end(key, last=False)
            self._added.set()

    async def do_next(self) -> None:
        key, chore = self._waiting.popitem(last=False)
        try:
            await chore()
        except Exception:
            log.exception("Background work failed: %s", key)

    async def run(self) -> None:
        while await self._added.wait():
            self._added.clear()
            while self._waiting:
                await self.do_next()

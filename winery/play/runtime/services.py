"""What all of `play` shares: the database, the solver, the clocks and background work."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Hashable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom
from typing import TypeVar

from winery.data.storage.database import Database
from winery.data.storage.database import NotSaved as NotSaved
from winery.solver.client import Solver

log = logging.getLogger(__name__)

_MOST_WAITING = 1000

_Item = TypeVar("_Item")
Job = Callable[[], Awaitable[object]]


def stop_if_cancelled() -> None:
    """Raise if the task was cancelled, which a query that is just finishing can swallow."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


async def for_each(items: Iterable[_Item], handle: Callable[[_Item], Awaitable[object]]) -> None:
    """Handle each item. A fault in one is logged, and does not stop the others."""
    for item in items:
        try:
            await handle(item)
        except NotSaved:
            raise
        except Exception:
            log.exception("A timed job failed on %s, and will run again", item)
        stop_if_cancelled()


@asynccontextmanager
async def running(*loops: Coroutine[None, None, None]) -> AsyncIterator[None]:
    """Run each endless loop as a task until the block is left, and then wait for it to stop."""
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


class BackgroundQueue:
    """Runs jobs that wait for the solver, one at a time unless they are `first`.

    A full queue drops jobs that are not `first`, so they must be asked for again.
    """

    def __init__(self) -> None:
        self._waiting: OrderedDict[Hashable, Job] = OrderedDict()
        self._first: set[Hashable] = set()
        self._changed = asyncio.Event()
        self._begun: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, key: Hashable, job: Job, *, first: bool = False) -> None:
        """Queue a job, in place of any waiting under its key. A `first` one starts at once."""
        if first or len(self._waiting) < _MOST_WAITING:
            self._waiting[key] = job
            if first:
                self._waiting.move_to_end(key, last=False)
                self._first.add(key)
            self._changed.set()

    def begin(self, key: Hashable, job: Job) -> asyncio.Task[None]:
        """Run a job now, beside the queue, unless one that was begun under this key is running."""
        if key not in self._begun:
            self._begun[key] = asyncio.create_task(_do(key, job))
            self._begun[key].add_done_callback(lambda _: self._begun.pop(key))
            self._begun[key].add_done_callback(lambda _: self._changed.set())
        return self._begun[key]

    async def run(self) -> None:
        """Run jobs as they are added. Cancelling this also cancels those under way."""
        chore: asyncio.Task[None] | None = None
        try:
            while await self._changed.wait():
                self._changed.clear()
                for key in [key for key in self._waiting if key not in self._begun]:
                    if key in self._first:
                        self._first.remove(key)
                        self.begin(key, self._waiting.pop(key))
                    elif chore is None or chore.done():
                        chore = self.begin(key, self._waiting.pop(key))
        finally:
            for task in self._begun.values():
                task.cancel()
            await asyncio.gather(*self._begun.values(), return_exceptions=True)


async def _do(key: Hashable, job: Job) -> None:
    try:
        await job()
    except NotSaved as error:
        log.warning("Background work was not saved: %s", error)
    except Exception:
        log.exception("Background work failed: %s", key)


@dataclass(frozen=True)
class Caller:
    """The player who is asking, and where they are."""

    id: int
    name: str
    """Their name as this server shows it."""
    server_id: int | None = None
    account_name: str = ""
    channel_id: int | None = None
    moderator: bool = False
    may_set_up: bool = False
    """Whether they manage this server, and the bot is installed in it."""


@dataclass(frozen=True)
class Services:
    """The services of one running bot. Tests pass their own clocks and randomness."""

    database: Database
    solver: Solver
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    random: Random = field(default_factory=SystemRandom)
    background: BackgroundQueue = field(default_factory=BackgroundQueue)
    daily_seed: str = field(default="", repr=False)
    """The host's seed for the dailies. If it is empty, the installation's own secret is used."""
    monotonic: Callable[[], float] = time.monotonic
    """Seconds for rate limits, which must not notice when the host's clock is corrected."""

    def new_id(self) -> int:
        """Return an id made of the time in milliseconds and 20 random bits, so ids sort by age."""
        return first_id_at(self.now()) | self.random.getrandbits(20)


def first_id_at(moment: datetime) -> int:
    """Return the lowest id that `Services.new_id` can give at that moment."""
    return int(moment.timestamp() * 1000) << 20

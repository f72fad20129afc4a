"""Jobs that change stored state when its time has come.

A job keeps no state: it reads what is due from the database, so a restart loses nothing. It waits
for neither the solver nor Discord. It gives solver work to `Club.background`, and messages to
`winery.play.sending.outbox`.
"""

import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from typing import TypeVar

import winery.play
from winery.data.storage.database import NotSaved
from winery.play.runtime.background import stop_if_cancelled
from winery.play.runtime.club import Club

log = logging.getLogger(__name__)

_Item = TypeVar("_Item")
TimedJob = Callable[[Club], Awaitable[None]]

_PERIODS: dict[TimedJob, float] = {}


def every(seconds: float) -> Callable[[TimedJob], TimedJob]:
    """Declares a job, in any module of `winery.play`."""

    def declare(job: TimedJob) -> TimedJob:
        _PERIODS[job] = seconds
        return job

    return declare


@cache
def timed_jobs() -> dict[TimedJob, float]:
    """Each job, with the seconds between its runs."""
    for module in walk_packages(winery.play.__path__, "winery.play."):
        import_module(module.name)
    return _PERIODS


async def for_each(items: Iterable[_Item], handle: Callable[[_Item], Awaitable[object]]) -> None:
    """A fault in one race, game or server is logged, and does not stop the others."""
    for item in items:
        try:
            await handle(item)
        except NotSaved:
            raise
        except Exception:
            log.exception("A timed job failed on %s, and will run again", item)
        stop_if_cancelled()

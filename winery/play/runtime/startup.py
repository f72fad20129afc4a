"""Starting the bot: opening its services, and what it remembers from one start to the next."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from winery.data.installation import read_fact, write_fact
from winery.data.storage.database import NotSaved, open_database
from winery.engine.rules import WINERY
from winery.play.game.dealing import Deals, levels_of, restock
from winery.play.modes.daily.deals import DAILY_GAMES, warn_if_seed_changed
from winery.play.modes.puzzle.sprint import SPRINT_TAPS
from winery.play.modes.puzzle.supply import Puzzles
from winery.play.runtime.services import Services, running
from winery.solver.client import Solver

log = logging.getLogger(__name__)

FREE_STARTS = 5
LONGEST_WAIT = 300
"""Seconds to wait for each shard. A bot that keeps crashing logs in 288 times a day."""
_RETRY_SECONDS = 2


class CrashLoopGuard:
    """Slows a crash loop down, since Discord resets a token that logs in 1,000 times in a day.

    It counts the starts that did not end in a clean stop. Each process has its own count.
    """

    def __init__(self, services: Services, shards: object, shard_count: int) -> None:
        self._services, self._name, self._shard_count = services, f"starts {shards}", shard_count
        self._longest = LONGEST_WAIT * shard_count

    async def wait_to_connect(self) -> None:
        """Count this start, and wait if earlier ones ended badly or it cannot be counted."""
        for attempt in range(round(self._longest / _RETRY_SECONDS)):
            try:
                delay = await self.begin()
            except NotSaved as error:
                if attempt == 0:
                    log.error(
                        "The database cannot be written (%s), so waiting until it can, "
                        "or for %d s, before connecting",
                        error,
                        self._longest,
                    )
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if delay:
                log.warning(
                    "Several starts have ended badly, so waiting %d s before connecting", delay
                )
                await asyncio.sleep(delay)
            return

    async def begin(self) -> float:
        """Count this start, and return how many seconds to wait before logging in."""
        now = self._services.now().timestamp()
        async with self._services.database.write() as connection:
            count, last = map(float, (await read_fact(connection, self._name) or "0 0").split())
            count = count + 1 if now - last < 3 * self._longest else 1
            await write_fact(connection, self._name, f"{count} {now}")
        if count <= FREE_STARTS:
            return 0
        doublings = min(int(count) - FREE_STARTS - 1, 20)
        return min(5 * self._shard_count << doublings, self._longest)

    async def stopped_cleanly(self) -> None:
        try:
            async with self._services.database.write() as connection:
                await write_fact(connection, self._name, "0 0")
        except NotSaved as error:
            log.warning("The clean stop could not be recorded: %s", error)


async def synced_commands(services: Services) -> str | None:
    """Return the digest of the commands that Discord was last given."""
    async with services.database.read() as connection:
        return await read_fact(connection, "commands")


async def note_synced_commands(services: Services, digest: str) -> None:
    async with services.database.write() as connection:
        await write_fact(connection, "commands", digest)


async def until_database_is_deleted(services: Services) -> None:
    while not services.database.was_deleted:  # noqa: ASYNC110
        await asyncio.sleep(_RETRY_SECONDS)


@asynccontextmanager
async def open_services(database_url: str, daily_seed: str = "") -> AsyncIterator[Services]:
    """Open the database and the solver, and do background work until the block is left."""
    async with open_database(database_url) as database:
        with Solver(small_host=True, every_game=True) as solver:
            services = Services(database, solver, daily_seed=daily_seed)
            await warn_if_seed_changed(services)
            for rules in DAILY_GAMES:
                for level in levels_of(rules):
                    restock(services, Deals(rules, level))
            for taps in sorted(set(SPRINT_TAPS)):
                restock(services, Puzzles(WINERY, taps))
            async with running(services.background.run()):
                yield services

"""Slowing a crash loop down: Discord resets a token that logs in 1,000 times in a day."""

import logging

from winery.data.database import NotSaved
from winery.data.facts import read_fact, write_fact
from winery.play.club import Club

log = logging.getLogger(__name__)

FREE_STARTS = 5
LONGEST_WAIT = 300
"""Seconds for each shard in all, so the whole installation settles at 288 logins a day."""


class Starts:
    """Counts the starts that did not end in a clean stop. Each process has its own count."""

    def __init__(self, club: Club, shards: object, shard_count: int) -> None:
        self._club, self._name, self._shard_count = club, f"starts {shards}", shard_count
        self._longest = LONGEST_WAIT * shard_count

    async def begin(self) -> float:
        """Count this start, and give how many seconds to wait before logging in."""
        now = self._club.now().timestamp()
        try:
            async with self._club.database.write() as connection:
                count, last = map(float, (await read_fact(connection, self._name) or "0 0").split())
                count = count + 1 if now - last < 3 * self._longest else 1
                await write_fact(connection, self._name, f"{count} {now}")
        except NotSaved:
            return self._longest  # It cannot be counted, so assume the worst.
        return min(5 * self._shard_count * 2 ** min(count - FREE_STARTS - 1, 20), self._longest) * (
            count > FREE_STARTS
        )

    async def stopped_cleanly(self) -> None:
        try:
            async with self._club.database.write() as connection:
                await write_fact(connection, self._name, "0 0")
        except NotSaved as error:
            log.warning("The clean stop could not be recorded: %s", error)

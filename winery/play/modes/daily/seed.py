"""Making sure that the dailies' seed never changes unnoticed."""

import logging
from contextlib import suppress
from dataclasses import replace

from winery.data.installation import read_fact, write_fact
from winery.data.playing.dailies import FORTRESS_DAILY, latest_daily
from winery.data.storage.database import NotSaved
from winery.play.modes.daily.deals import choose_daily
from winery.play.players.marks import sign
from winery.play.runtime.club import Club

log = logging.getLogger(__name__)

_FACT = "seed in use"


async def with_seed_in_use(club: Club, cleaned: str) -> Club:
    """The club with the seed that this installation has been using, unless the host changed it.

    `cleaned` is the club's seed as some releases read it, without its invisible characters.
    """
    seed = club.daily_seed
    async with club.database.read() as connection:
        recorded = await read_fact(connection, _FACT)
    if seed != cleaned and (
        recorded == sign(cleaned, _FACT) if recorded else await _was_dealt_otherwise(club)
    ):
        seed = cleaned
        log.warning(
            "WINERY_DAILY_SEED has invisible characters, which this installation has ignored so "
            "far and still ignores; delete them to get the same dailies on another installation"
        )
    if recorded != sign(seed, _FACT):
        if recorded:
            log.warning(
                "WINERY_DAILY_SEED is not what it was at the last start, so the dailies that are "
                "not yet prepared will differ"
            )
        with suppress(NotSaved):  # The start reports that, and the next one tries again.
            async with club.database.write() as connection:
                await write_fact(connection, _FACT, sign(seed, _FACT))
    return replace(club, daily_seed=seed)


async def _was_dealt_otherwise(club: Club) -> bool:
    """Whether there is a stored daily that the club's seed would not have chosen."""
    async with club.database.read() as connection:
        stored = await latest_daily(connection, FORTRESS_DAILY)  # It is the quickest to find.
    if stored is None or stored.day is None:
        return False
    return (await choose_daily(club, FORTRESS_DAILY, stored.day)).cards != stored.cards

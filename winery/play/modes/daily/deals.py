"""Each day's cards, and the seed that chooses them."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date, datetime
from functools import partial

from winery.data.installation import read_fact, write_fact
from winery.data.modes import daily as stored
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, MAIN_DAILIES, Daily
from winery.data.records import Deal
from winery.data.storage.database import Connection, NotSaved
from winery.engine.deals import deal
from winery.play.calendar.days import DAY, day_of, open_days
from winery.play.game.dealing import SOLVER_DIFFICULTY, Cards, Deals, rating_of
from winery.play.players.fingerprints import seed_for, sign
from winery.play.runtime.services import Services
from winery.solver.client import ANYONE

log = logging.getLogger(__name__)

_SEED_FACT = "seed in use"
DAILY_GAMES = tuple(daily.rules for daily in MAIN_DAILIES)

WEEK = (7, 7, 8, 8, 9, 9, 10)
"""A main daily's level on each weekday, from Monday."""
GENTLE_WEEK = (1, 1, 1, 1, 1, 2, 2)
"""The gentle daily's level on each."""


async def made_once(
    services: Services,
    load: Callable[[Connection], Awaitable[Cards | None]],
    make: Callable[[], Awaitable[Cards]],
    save_once: Callable[[Connection, Cards], Awaitable[None]],
) -> Cards:
    """Return a day's cards. They are made when first needed and then stored, so never change."""
    while True:
        async with services.database.read() as connection:
            if cards := await load(connection):
                return cards
        made = await make()
        async with services.database.write() as connection:
            await save_once(connection, made)


async def daily_deal(
    services: Services, daily: Daily, day: date, player: int | None = None
) -> Deal:
    async def make() -> Deal:
        rules, seed = daily.rules, await seed_for(services, "deal", daily.id, day)
        if daily == GENTLE_DAILY:
            return await Deals(rules, GENTLE_WEEK[day.weekday()]).search(services, seed, player)
        difficulty = SOLVER_DIFFICULTY[WEEK[day.weekday()]]
        number, solution = await services.solver.find_daily(rules, difficulty, seed, player)
        return Deal(deal(rules, number), None, rating_of(solution))

    return await made_once(
        services,
        lambda connection: stored.load_daily(connection, daily, day),
        make,
        lambda connection, made: stored.save_daily_once(connection, daily, day, made),
    )


def days_to_prepare(now: datetime) -> list[date]:
    """Return the days that need cards, the least urgent first, as each will jump the queue."""
    today = day_of(now)
    return [open_days(now)[-1] + DAY, *sorted(open_days(now), key=lambda day: -abs(day - today))]


async def prepare_dailies(services: Services) -> None:
    """Have the deals made before their day begins anywhere."""
    for day in days_to_prepare(services.now()):
        for daily in DAILIES.values():
            job = partial(daily_deal, services, daily, day, ANYONE)
            services.background.add(("daily", daily.id, day), job, first=True)


async def live_dailies(
    services: Services, connection: Connection
) -> list[tuple[Daily, date, Deal]]:
    """Return the stored dailies whose day has not closed in every time zone."""
    return [
        (daily, day, found)
        for day in open_days(services.now())
        for daily in DAILIES.values()
        if (found := await stored.load_daily(connection, daily, day))
    ]


async def warn_if_seed_changed(services: Services) -> None:
    """Log a warning if the host's seed is not the one of the last start, and remember this one."""
    current = sign(services.daily_seed, _SEED_FACT)
    with suppress(NotSaved):  # The start reports that, and the next one tries again.
        async with services.database.write() as connection:
            if await read_fact(connection, _SEED_FACT) not in (None, current):
                log.warning(
                    "WINERY_DAILY_SEED is not what it was at the last start, so the dailies that "
                    "are not yet prepared will differ"
                )
            await write_fact(connection, _SEED_FACT, current)

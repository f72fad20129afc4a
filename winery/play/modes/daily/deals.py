"""Each day's cards."""

from datetime import date, datetime
from functools import partial

from winery.data.playing.dailies import (
    DAILIES,
    GENTLE_DAILY,
    MAIN_DAILIES,
    Daily,
    load_daily,
    save_daily_once,
)
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.deals import deal
from winery.play.calendar.days import DAY, day_of, open_days
from winery.play.game.dealing import made_deal, rating_of
from winery.play.players.marks import seed_for
from winery.play.runtime.club import Club
from winery.play.runtime.timed_jobs import every
from winery.solver.answers import Difficulty
from winery.solver.client import ANYONE

DAILY_GAMES = tuple(daily.rules for daily in MAIN_DAILIES)

_EASY, _MEDIUM, _HARD, _EXPERT = Difficulty
WEEK = (_EASY, _EASY, _MEDIUM, _MEDIUM, _HARD, _HARD, _EXPERT)
"""A main daily's difficulty on each weekday, from Monday."""
GENTLE_WEEK = (1, 1, 1, 1, 1, 2, 2)
"""The gentle daily's level on each."""


async def daily_deal(club: Club, daily: Daily, day: date, player: int | None = None) -> Deal:
    """A day's deal. It is made when first needed and then stored, so it never changes."""
    async with club.database.read() as connection:
        if stored := await load_daily(connection, daily, day):
            return stored
    found = await choose_daily(club, daily, day, player)
    async with club.database.write() as connection:
        await save_daily_once(connection, day, found)
    return await daily_deal(club, daily, day)


async def choose_daily(club: Club, daily: Daily, day: date, player: int | None = None) -> Deal:
    """The deal that the club's seed gives for a day."""
    rules, seed = daily.rules, await seed_for(club, "deal", daily.id, day)
    if daily == GENTLE_DAILY:
        level = GENTLE_WEEK[day.weekday()]
        return made_deal(level, *await club.solver.make_deal(rules, level, seed, player))
    number, solution = await club.solver.find_daily(rules, WEEK[day.weekday()], seed, player)
    return Deal(deal(rules, number), None, rating_of(solution))


def days_to_prepare(now: datetime) -> list[date]:
    """The least urgent first, since each is put at the front of the queue in turn."""
    today = day_of(now)
    return [open_days(now)[-1] + DAY, *sorted(open_days(now), key=lambda day: -abs(day - today))]


@every(3600)
async def prepare_dailies(club: Club) -> None:
    """Have the deals made before their day begins anywhere."""
    for day in days_to_prepare(club.now()):
        for daily in DAILIES.values():
            job = partial(daily_deal, club, daily, day, ANYONE)
            club.background.add(("daily", daily.id, day), job, first=True)


async def live_dailies(club: Club, connection: Connection) -> list[tuple[date, Deal]]:
    """The stored dailies whose day has not closed in every time zone."""
    return [
        (day, stored)
        for day in open_days(club.now())
        for daily in DAILIES.values()
        if (stored := await load_daily(connection, daily, day))
    ]

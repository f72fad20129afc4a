"""Each day's cards."""

from datetime import date, datetime
from functools import partial

from winery.data.playing.dailies import load_daily, save_daily_once
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS, WINERY, Rules
from winery.play.calendar.days import DAY, day_of, open_days
from winery.play.game.dealing import rating_of
from winery.play.players.marks import seed_for
from winery.play.runtime.club import Club
from winery.play.runtime.timed_jobs import every
from winery.solver.answers import Difficulty

DAILY_GAMES = (WINERY, FORTRESS)
_EASY, _MEDIUM, _HARD, _EXPERT = Difficulty
WEEK = (_EASY, _EASY, _MEDIUM, _MEDIUM, _HARD, _HARD, _EXPERT)
"""Each weekday's difficulty, from Monday."""


async def daily_deal(club: Club, rules: Rules, day: date, player: int | None = None) -> Deal:
    """A day's deal. It is made when first needed and then stored, so it never changes."""
    async with club.database.read() as connection:
        if stored := await load_daily(connection, rules, day):
            return stored
    seed = await seed_for(club, "deal", rules.id, day)
    number, solution = await club.solver.find_daily(rules, WEEK[day.weekday()], seed, player)
    async with club.database.write() as connection:
        await save_daily_once(connection, day, Deal(deal(rules, number), None, rating_of(solution)))
    return await daily_deal(club, rules, day)


def days_to_prepare(now: datetime) -> list[date]:
    """The least urgent first, since each is put at the front of the queue in turn."""
    today = day_of(now)
    return [open_days(now)[-1] + DAY, *sorted(open_days(now), key=lambda day: -abs(day - today))]


@every(3600)
async def prepare_dailies(club: Club) -> None:
    """Have the deals made before their day begins anywhere."""
    for day in days_to_prepare(club.now()):
        for rules in DAILY_GAMES:
            job = partial(daily_deal, club, rules, day)
            club.background.add(("daily", rules.id, day), job, first=True)


async def live_dailies(club: Club, connection: Connection) -> list[tuple[date, Deal]]:
    """The stored dailies whose day has not closed in every time zone."""
    return [
        (day, daily)
        for day in open_days(club.now())
        for rules in DAILY_GAMES
        if (daily := await load_daily(connection, rules, day))
    ]

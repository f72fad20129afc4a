"""Released functions that name a daily by its game's `Rules`."""

from datetime import date

from winery.data.playing import dailies, games
from winery.data.playing.dailies import Daily
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.rules import Rules
from winery.play.calendar.periods import Period
from winery.play.modes.base import Seat
from winery.play.modes.daily import attempts, deals, standings
from winery.play.runtime.club import Caller, Club


def check_has_daily(rules: Rules) -> None:
    attempts.find_daily(rules.id)


async def open_daily(club: Club, caller: Caller, rules: Rules, day: date | None = None) -> Seat:
    return await attempts.open_daily(club, caller, attempts.find_daily(rules.id), day)


async def daily_deal(club: Club, rules: Rules, day: date, player: int | None = None) -> Deal:
    return await deals.daily_deal(club, Daily.of(rules), day, player)


async def load_daily(connection: Connection, rules: Rules, day: date) -> Deal | None:
    return await dailies.load_daily(connection, Daily.of(rules), day)


async def find_game(connection: Connection, owner_id: int, rules: Rules, day: date) -> int:
    return await games.unfinished_daily_id(connection, owner_id, Daily.of(rules), day)


async def read_page(
    connection: Connection,
    rules: Rules,
    period: Period,
    day: date,
    server_id: int,
    viewer: int = 0,
    number: int = 1,
) -> standings.Page:
    daily = Daily.of(rules)
    return await standings.read_page(connection, daily, period, day, server_id, viewer, number)

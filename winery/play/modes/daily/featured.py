"""The daily that a server features each day, so that its members play the same cards."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from winery.data.modes.daily import DAILIES, GENTLE_DAILY, WINERY_DAILY, Daily, Result
from winery.data.server.activity import players_between, results_between
from winery.data.server.settings import load_featured, load_server, save_featured_once
from winery.data.storage.database import Connection, NotSaved
from winery.play.calendar.days import DAY
from winery.play.runtime.services import Services

_RECENT = 14 * DAY


async def featured_daily(connection: Connection, server_id: int, day: date) -> Daily:
    """Return the server's daily for a day. It may change until it has been settled."""
    stored = await load_featured(connection, server_id, day)
    return DAILIES[stored] if stored else await _choose(connection, server_id, day)


async def settle_featured(services: Services, server_id: int, day: date) -> Daily:
    """Return the server's daily for a day, and store it so that it can no longer change."""
    async with services.database.read() as connection:
        if stored := await load_featured(connection, server_id, day):
            return DAILIES[stored]
        chosen = (await _choose(connection, server_id, day)).id
    with suppress(NotSaved):  # On a full disk, a game can still be looked at.
        async with services.database.write() as connection:
            chosen = await save_featured_once(connection, server_id, day, chosen)
    return DAILIES[chosen]


def featured_alone(results: Iterable[Result], day: date) -> Daily:
    """Return the daily of a player outside any server, from their own results."""
    recent = [one for one in results if day - _RECENT <= one.day < day]
    return WINERY_DAILY if _main_winners(recent) else GENTLE_DAILY


async def _choose(connection: Connection, server_id: int, day: date) -> Daily:
    if chosen := (await load_server(connection, server_id)).featured:
        return DAILIES[chosen]
    span, winners = (day - _RECENT, day - DAY), 0
    players = list(await players_between(connection, server_id, span))
    async for results in results_between(connection, server_id, span, players):
        winners += _main_winners(results)
    return WINERY_DAILY if winners > max(len(players) / 2, 1) else GENTLE_DAILY


def _main_winners(results: Iterable[Result]) -> int:
    """Count those who won a main daily unassisted on at least half of the days that they played."""
    players = defaultdict[int, dict[date, bool]](dict)
    for one in results:
        days = players[one.player_id]
        days[one.day] = days.get(one.day) or (one.is_main and one.won and not one.assisted)
    return sum(2 * sum(days.values()) >= len(days) for days in players.values())

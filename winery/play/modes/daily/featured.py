"""The daily that a server features each day, so that its members play the same cards."""

from contextlib import suppress
from datetime import date

from winery.data.modes.daily import DAILIES, GENTLE_DAILY, WINERY_DAILY, Daily
from winery.data.server.activity import count_main_winners
from winery.data.server.settings import load_featured, load_server, save_featured_once
from winery.data.storage.database import Connection, NotSaved
from winery.play.calendar.days import DAY
from winery.play.runtime.services import Caller, Services

_RECENT = 14 * DAY


async def featured_daily(
    connection: Connection, server_id: int | None, day: date, player_id: int = 0
) -> Daily:
    """Return a server's daily for a day, or outside any server the player's own.

    A server's may change until it has been settled.
    """
    if server_id:
        stored = await load_featured(connection, server_id, day)
        if chosen := stored or (await load_server(connection, server_id)).featured:
            return DAILIES[chosen]
    recent = day - _RECENT, day - DAY
    winners, players = await count_main_winners(connection, recent, server_id, player_id)
    return WINERY_DAILY if winners > (max(players / 2, 1) if server_id else 0) else GENTLE_DAILY


async def featured_for(services: Services, caller: Caller, day: date) -> Daily:
    async with services.database.read() as connection:
        return await featured_daily(connection, caller.server_id, day, caller.id)


async def settle_featured(services: Services, server_id: int, day: date) -> Daily:
    """Return the server's daily for a day, and store it so that it can no longer change."""
    async with services.database.read() as connection:
        if stored := await load_featured(connection, server_id, day):
            return DAILIES[stored]
        chosen = (await featured_daily(connection, server_id, day)).id
    with suppress(NotSaved):  # On a full disk, a game can still be looked at.
        async with services.database.write() as connection:
            chosen = await save_featured_once(connection, server_id, day, chosen)
    return DAILIES[chosen]

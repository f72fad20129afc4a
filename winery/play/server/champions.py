"""Who won each week and month in a server, over both games, and who should hold the role."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import date, datetime

from winery.data.server import champions
from winery.data.server.champions import Champion
from winery.data.server.servers import Server, servers_set_up
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, last_closed_everywhere
from winery.play.modes.daily.standings import (
    DAYS_KEPT,
    PAGE,
    Entry,
    Period,
    build_combined_board,
    read_page,
)
from winery.play.runtime.club import Club

_PERIODS = (Period.WEEK, Period.MONTH)
_STALE_AFTER = 7 * DAY
"""After a longer outage the last month still enters the hall of fame, but is not announced."""
_MOST_PAGES = 5
"""Of a board, read to find everyone who ties for a place on the podium."""


@dataclass(frozen=True)
class Crowning:
    server: Server
    period: Period
    first_day: date
    podium: list[Entry]


def last_finished(period: Period, now: datetime) -> tuple[date, date]:
    """The first and last days of the latest such period to have closed everywhere."""
    return period.span(period.before(last_closed_everywhere(now) + DAY))


async def claim_crownings(club: Club) -> AsyncIterator[Crowning]:
    """Each is claimed before it is handed out, so none is ever announced twice."""
    await build_combined_board(club)
    for period in _PERIODS:
        first, last = last_finished(period, club.now())
        async with club.database.read() as connection:
            done = await champions.crowned_servers(connection, period, first)
            servers = [
                server for server in await servers_set_up(connection) if server.id not in done
            ]
        for server in servers:
            async with club.database.write() as connection:
                if not await champions.claim_crowning(connection, server.id, period, first):
                    continue
                podium = await _crown(connection, server.id, period, first)
            is_news = last_closed_everywhere(club.now()) - last < _STALE_AFTER
            was_set_up = server.channel_id and (server.set_up_on or last) <= last + DAY
            if podium and is_news and was_set_up:
                yield Crowning(server, period, first, podium)


async def try_later(club: Club, crowning: Crowning) -> None:
    async with club.database.write() as connection:
        await champions.release_crowning(
            connection, crowning.server.id, crowning.period, crowning.first_day
        )


async def reconsider(connection: Connection, server_id: int, now: datetime) -> None:
    """After a ruling, decide again each period whose board is still kept."""
    week, month = (last_finished(period, now)[0] for period in _PERIODS)
    oldest = Period.WEEK.span(last_closed_everywhere(now) - (DAYS_KEPT - 2) * DAY)[0]
    weeks = [(Period.WEEK, first) for first in (week, week - 7 * DAY) if first >= oldest]
    for period, first in (*weeks, (Period.MONTH, month)):
        if server_id in await champions.crowned_servers(connection, period, first):
            await _crown(connection, server_id, period, first)


async def hall_of_fame(club: Club, server_id: int, limit: int) -> list[Champion]:
    """The last to have ended first."""
    async with club.database.read() as connection:
        hall = await champions.hall_of_fame(connection, server_id, limit)
    return sorted(hall, key=lambda one: Period(one.period).span(one.first_day)[1], reverse=True)


async def roles_to_move(club: Club) -> AsyncIterator[tuple[Server, set[str]]]:
    """Each server whose champion's role is in the wrong hands, with the right `role_holders`."""
    now = club.now()
    week = last_finished(Period.WEEK, now)[0]
    async with club.database.read() as connection:
        servers = await servers_set_up(connection)
    for server in servers:
        if server.role_refused or not (server.champion_role or server.role_holders):
            continue
        hall = (
            await hall_of_fame(club, server.id, 4 * _MOST_PAGES * PAGE)
            if server.champion_role
            else []
        )
        reigning = (one for one in hall if (one.period, one.first_day) == (Period.WEEK, week))
        wanted = {f"{server.champion_role}:{one.player_id}" for one in reigning}
        if wanted != set(server.role_holders.split()):
            yield server, wanted


async def _crown(
    connection: Connection, server_id: int, period: Period, first: date
) -> list[Entry]:
    podium: list[Entry] = []
    for number in range(1, _MOST_PAGES + 1):
        page = await read_page(connection, None, period, first, server_id, number=number)
        podium += [entry for entry in page.entries if entry.rank <= 3 and entry.has_won]
        if number == page.pages or page.entries[-1].rank > 3:
            break
    winners = {entry.player_id: entry.score for entry in podium if entry.rank == podium[0].rank}
    await champions.set_champions(connection, server_id, period, first, winners)
    return podium

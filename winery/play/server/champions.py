"""Who won each week and month in a server, over both games."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from winery.data.server import champions
from winery.data.server.champions import Champion
from winery.data.server.divisions import Week, count_divisions
from winery.data.server.servers import Server, load_server, servers_set_up
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, last_closed_everywhere
from winery.play.calendar.periods import Period
from winery.play.modes.daily.standings import (
    DAYS_KEPT,
    Entry,
    read_page,
    rebuild_boards_if_needed,
)
from winery.play.runtime.club import Club
from winery.play.runtime.timed_jobs import every, for_each
from winery.play.sending.outbox import Send, enqueue
from winery.play.server.divisions.drawing import draw_apart
from winery.play.server.divisions.reports import DivisionResult, week_results
from winery.play.server.roles import give_role_again
from winery.play.server.titles import rescore_hidden_titles

_PERIODS = (Period.WEEK, Period.MONTH)
_STALE_AFTER = 7 * DAY
"""After a longer outage the last month still enters the hall of fame, but is not announced."""
_MOST_PAGES = 5
"""Of a board, read to find everyone who ties for a place on the podium."""


@dataclass(frozen=True)
class AnnounceChampions(Send):
    kind = "announce champions"
    server_id: int
    period: str
    first_day: str


@dataclass(frozen=True)
class PeriodResult:
    server: Server
    period: Period
    first_day: date
    podium: list[Entry]
    champions: list[Entry]
    divisions: list[DivisionResult]


@every(60)
async def decide_champions(club: Club) -> None:
    await rebuild_boards_if_needed(club)
    for period in _PERIODS:
        first = period.last_finished(club.now())[0]
        async with club.database.write() as connection:
            # A later period is decided only if the clock is wrong now, or once was. It is decided
            # again when its time comes, and its champions are kept until then.
            await champions.forget_crownings_after(connection, period, first)
            done = await champions.crowned_servers(connection, period, first)
        async with club.database.read() as connection:
            servers = [one for one in await servers_set_up(connection) if one.id not in done]
        await for_each(servers, partial(_decide, club, period, first))


async def _decide(club: Club, period: Period, first: date, server: Server) -> None:
    last = period.span(first)[1]
    if period is Period.WEEK:
        await draw_apart(club, Week(server.id, last + DAY))
    async with club.database.write() as connection:
        if not await champions.claim_crowning(connection, server.id, period, first):
            return
        if winners := await _winners(connection, server.id, period, first):
            if winners == await champions.champions_of(connection, server.id, period, first):
                return
            await champions.set_champions(connection, server.id, period, first, winners)
            if period is Period.WEEK:
                await give_role_again(connection, server.id, club.now())
        elif period is not Period.WEEK or not await count_divisions(
            connection, Week(server.id, first)
        ):
            return
        if server.channel_id and (server.set_up_on or last) <= last + DAY:
            await enqueue(connection, AnnounceChampions(server.id, period, str(first)), club.now())


async def result_to_announce(club: Club, send: AnnounceChampions) -> PeriodResult | None:
    """None if it is old news, or there is no longer a channel or a winner."""
    period, first = Period(send.period), date.fromisoformat(send.first_day)
    age = last_closed_everywhere(club.now()) - period.span(first)[1]
    async with club.database.read() as connection:
        server = await load_server(connection, send.server_id)
        podium = await _podium(connection, server.id, period, first)
        divisions = await _division_results(connection, server.id, period, first)
    if timedelta() <= age < _STALE_AFTER and server.channel_id and (podium or divisions):
        return PeriodResult(server, period, first, podium, _best(podium), divisions)
    return None


async def decide_again(connection: Connection, server_id: int, now: datetime) -> None:
    """After a ruling, decide again each period whose board is still kept.

    In earlier periods, the titles of someone who has been let back in return to them.
    """
    week, month = (period.last_finished(now)[0] for period in _PERIODS)
    oldest = Period.WEEK.span(last_closed_everywhere(now) - (DAYS_KEPT - 2) * DAY)[0]
    weeks = [(Period.WEEK, first) for first in (week, week - 7 * DAY) if first >= oldest]
    for period, first in (*weeks, (Period.MONTH, month)):
        if server_id in await champions.crowned_servers(connection, period, first):
            winners = await _winners(connection, server_id, period, first)
            await champions.set_champions(connection, server_id, period, first, winners)
            await rescore_hidden_titles(connection, server_id, period, first)
    await champions.drop_beaten_titles(connection, server_id, list(_PERIODS))


async def hall_of_fame(club: Club, server_id: int, limit: int) -> list[Champion]:
    """The last to have ended first."""
    async with club.database.read() as connection:
        hall = await champions.hall_of_fame(connection, server_id, limit)
    ended = (one for one in hall if _last_day(one) <= last_closed_everywhere(club.now()))
    return sorted(ended, key=_last_day, reverse=True)


def _last_day(champion: Champion) -> date:
    return Period(champion.period).span(champion.first_day)[1]


async def _division_results(
    connection: Connection, server_id: int, period: Period, first: date
) -> list[DivisionResult]:
    return await week_results(connection, Week(server_id, first)) if period is Period.WEEK else []


async def _podium(
    connection: Connection, server_id: int, period: Period, first: date
) -> list[Entry]:
    podium: list[Entry] = []
    for number in range(1, _MOST_PAGES + 1):
        page = await read_page(connection, None, period, first, server_id, number=number)
        podium += [entry for entry in page.entries if entry.rank <= 3 and entry.has_won]
        if number == page.pages or page.entries[-1].rank > 3:
            break
    return podium


async def _winners(
    connection: Connection, server_id: int, period: Period, first: date
) -> dict[int, int]:
    """Their points, by player."""
    podium = await _podium(connection, server_id, period, first)
    return {entry.player_id: entry.score for entry in _best(podium)}


def _best(podium: list[Entry]) -> list[Entry]:
    return [entry for entry in podium if entry.rank == podium[0].rank]

"""Who won each week and month in a server, and announcing it.

Erasing takes a name out, and promotes nobody.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from itertools import groupby

from winery.data.modes.daily import player_results
from winery.data.posts import insert_post
from winery.data.server import champions
from winery.data.server.champions import (
    PODIUM,
    Announcement,
    Champion,
    Holder,
    Mention,
    current_holders,
    expected_holders,
    load_announcement,
    save_announcement,
    set_holder,
)
from winery.data.server.divisions import Week, count_divisions
from winery.data.server.moderation import voided_results
from winery.data.server.settings import (
    Server,
    load_server,
    member_name,
    servers_set_up,
    update_server,
)
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, Period, last_closed_everywhere
from winery.play.modes.daily.scoring import combined_points
from winery.play.modes.daily.standings import (
    DAYS_KEPT,
    Entry,
    read_page,
    rebuild_boards_if_needed,
)
from winery.play.outbox import Priority, Send, enqueue
from winery.play.posts import CHAMPIONS, SeenMessage, record_shown_in
from winery.play.runtime.services import Services, for_each
from winery.play.server.divisions import DivisionEntry, DivisionResult, draw_apart, week_results


@dataclass(frozen=True)
class SetRole(Send):
    """Give it or take it back, whichever is right when this is delivered."""

    kind = "set role"
    priority = Priority.LOW
    player_id: int
    server_id: int
    role_id: int

    @property
    def holder(self) -> Holder:
        return Holder(self.player_id, self.server_id, self.role_id)


async def enqueue_role_changes(services: Services) -> None:
    async with services.database.read() as connection:
        if not await _wrong_holders(connection, services.now()):
            return
    async with services.database.write() as connection:  # Read again, as one may have been erased.
        for holder in await _wrong_holders(connection, services.now()):
            await enqueue(connection, SetRole(*holder), services.now())


async def _wrong_holders(connection: Connection, now: datetime) -> list[Holder]:
    wrong = await current_holders(connection) ^ await _expected(connection, now)
    refused = {server.id for server in await servers_set_up(connection) if server.role_refused}
    return sorted(holder for holder in wrong if holder.server_id not in refused)


async def give_role_again(connection: Connection, server_id: int, now: datetime) -> None:
    """Even to last week's champion, who may have lost it since, or where Discord refused before."""
    await update_server(connection, server_id, role_refused=False)
    for holder in await _expected(connection, now, server_id):
        await enqueue(connection, SetRole(*holder), now)


async def should_hold(services: Services, send: SetRole) -> bool:
    async with services.database.read() as connection:
        return send.holder in await _expected(connection, services.now(), send.server_id)


async def record_role(services: Services, send: SetRole, *, holds: bool) -> None:
    async with services.database.write() as connection:
        if holds and await member_name(connection, send.player_id, send.server_id) is None:
            await enqueue(connection, send, services.now())  # They erased their data meanwhile.
        else:
            await set_holder(connection, send.holder, holds=holds)


async def _expected(
    connection: Connection, now: datetime, server_id: int | None = None
) -> set[Holder]:
    monday = Period.WEEK.last_finished(now)[0]
    return await expected_holders(connection, Period.WEEK, monday, server_id)


async def rescore_hidden_titles(
    connection: Connection, server_id: int, period: Period, first: date
) -> None:
    """One of their results may have been voided or restored. Without a win they have no points."""
    last = period.span(first)[1]
    for player_id in await champions.excluded_champions(connection, server_id, period, first):
        void = await voided_results(connection, player_id)
        counted = [
            one
            for one in await player_results(connection, player_id)
            if first <= one.day <= last
            and one.is_main
            and (server_id, one.daily, one.day) not in void
        ]
        points = combined_points(counted) if any(one.won for one in counted) else 0
        await champions.set_points(connection, server_id, period, first, player_id, points)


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


async def decide_champions(services: Services) -> None:
    await rebuild_boards_if_needed(services)
    for period in _PERIODS:
        first = period.last_finished(services.now())[0]
        async with services.database.write() as connection:
            # A later period is decided only if the clock is wrong now, or once was. It is decided
            # again when its time comes, and its champions are kept until then.
            await champions.forget_crownings_after(connection, period, first)
            done = await champions.crowned_servers(connection, period, first)
        async with services.database.read() as connection:
            servers = [one for one in await servers_set_up(connection) if one.id not in done]
        await for_each(servers, partial(_decide, services, period, first))


async def _decide(services: Services, period: Period, first: date, server: Server) -> None:
    last = period.span(first)[1]
    if period is Period.WEEK:
        await draw_apart(services, Week(server.id, last + DAY))
    async with services.database.write() as connection:
        if not await champions.claim_crowning(connection, server.id, period, first):
            return
        if winners := await _winners(connection, server.id, period, first):
            if winners == await champions.champions_of(connection, server.id, period, first):
                return
            await champions.set_champions(connection, server.id, period, first, winners)
            if period is Period.WEEK:
                await give_role_again(connection, server.id, services.now())
        elif period is not Period.WEEK or not await count_divisions(
            connection, Week(server.id, first)
        ):
            return
        if server.channel_id and (server.set_up_on or last) <= last + DAY:
            await enqueue(
                connection, AnnounceChampions(server.id, period, str(first)), services.now()
            )


async def result_to_announce(services: Services, send: AnnounceChampions) -> PeriodResult | None:
    """None if it is old news, or there is no longer a channel or a winner."""
    period, first = Period(send.period), date.fromisoformat(send.first_day)
    age = last_closed_everywhere(services.now()) - period.span(first)[1]
    async with services.database.read() as connection:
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


async def hall_of_fame(services: Services, server_id: int, limit: int) -> list[Champion]:
    """The last to have ended first."""
    async with services.database.read() as connection:
        hall = await champions.hall_of_fame(connection, server_id, limit)
    ended = (one for one in hall if _last_day(one) <= last_closed_everywhere(services.now()))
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


async def record_announced(
    services: Services, result: PeriodResult, message: SeenMessage, *, retried: bool
) -> None:
    """It is edited if it may be an earlier try's, or if someone was erased as it was sent."""
    mentions = [
        Mention(one.player_id, PODIUM, one.rank, one.score, one in result.champions)
        for one in result.podium
    ] + [
        Mention(
            one.player_id, at.number, one.rank, one.score, one in at.winners, one in at.moving_up
        )
        for at in result.divisions
        for one in {*at.winners, *at.moving_up}
    ]
    post_id, subject = (
        services.new_id(),
        Announcement(result.server.id, result.period, result.first_day),
    )
    async with services.database.write() as connection:
        await insert_post(connection, post_id, CHAMPIONS)
        is_whole = await save_announcement(connection, post_id, subject, mentions)
        shown = 0 if is_whole and not retried else None
        await record_shown_in(connection, post_id, shown, message, services.now(), is_new=True)


async def as_announced(services: Services, post_id: int) -> PeriodResult:
    async with services.database.read() as connection:
        subject, names = await load_announcement(connection, post_id)
        server = await load_server(connection, subject.server_id)
    podium = {
        Entry(one.rank, one.player_id, name, one.score, None): one.is_winner
        for one, name in sorted(names.items(), key=lambda one: (one[0].rank, -one[0].player_id))
        if one.division == PODIUM
    }
    divisions = []
    for number, mentions in groupby(names, lambda one: one.division):
        entries = {
            one: DivisionEntry(one.rank, one.player_id, names[one], one.score, one.is_winner)
            for one in mentions
        }
        winners = [entry for one, entry in entries.items() if one.is_winner]
        moving_up = [entry for one, entry in entries.items() if one.moves_up]
        if number != PODIUM:
            divisions.append(DivisionResult(number, winners, moving_up))
    champions = [entry for entry, is_champion in podium.items() if is_champion]
    period = Period(subject.period)
    return PeriodResult(server, period, subject.first_day, list(podium), champions, divisions)

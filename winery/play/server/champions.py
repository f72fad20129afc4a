"""Each week's and month's champions in a server: deciding them, naming them and giving their role.

Erasing a player takes their name out, and promotes nobody.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from winery.data.modes.daily import player_results
from winery.data.posts import Post, insert_post, load_post
from winery.data.server import champions
from winery.data.server.champions import PODIUM, Champion, Holder, Mention, ServerPeriod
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
from winery.play.modes.daily.scoring import Entry, total_score
from winery.play.modes.daily.standings import DAYS_KEPT, read_page, rebuild_boards_if_needed
from winery.play.outbox import Priority, Send, enqueue
from winery.play.posts import CHAMPIONS
from winery.play.runtime.services import Services, for_each
from winery.play.server.divisions import draw_if_due, moved_up, read_divisions

_PERIODS = (Period.WEEK, Period.MONTH)
_STALE_AFTER = 7 * DAY
"""After a longer outage the last month still enters the hall of fame, but is not announced."""
_MOST_PAGES = 5
"""How much of a board is read to find everyone who ties for a place on the podium."""


@dataclass(frozen=True)
class AnnounceChampions(Send):
    kind = "announce champions"
    server_id: int
    period: str
    first_day: str


@dataclass(frozen=True)
class SetRole(Send):
    """Give the champion's role or take it back, whichever is right when this is delivered."""

    kind = "set role"
    priority = Priority.LOW
    player_id: int
    server_id: int
    role_id: int

    @property
    def holder(self) -> Holder:
        return Holder(self.player_id, self.server_id, self.role_id)


@dataclass(frozen=True)
class Announcement:
    post: Post
    server: Server
    period: Period
    first_day: date
    mentions: list[Mention]


async def decide_champions(services: Services) -> None:
    """Decide the last finished week and month in every server where that is still to do."""
    await rebuild_boards_if_needed(services)
    for period in _PERIODS:
        first = period.last_finished(services.now())[0]
        async with services.database.write() as connection:
            # A later period is decided only if the clock is wrong now, or once was. It is decided
            # again when its time comes, and its champions are kept until then.
            await champions.forget_decisions_after(connection, period, first)
            done = await champions.decided_servers(connection, period, first)
        async with services.database.read() as connection:
            servers = [one for one in await servers_set_up(connection) if one.id not in done]
        await for_each(servers, partial(_decide, services, period, first))


async def _decide(services: Services, period: Period, first: date, server: Server) -> None:
    when, next_day = ServerPeriod(server.id, period, first), period.span(first)[1] + DAY
    is_week, now = period is Period.WEEK, services.now()
    if is_week:
        await draw_if_due(services, Week(server.id, next_day))
    async with services.database.write() as connection:
        if not await champions.claim_decision(connection, when):
            return
        if winners := await _winners(connection, when):
            if winners == await champions.champions_of(connection, when):
                return
            await champions.set_champions(connection, when, winners)
            if is_week:  # Discord may have refused before, or last week's champion lost the role.
                await update_server(connection, server.id, role_refused=False)
                for holder in await _expected_holders(connection, now, server.id):
                    await enqueue(connection, SetRole(*holder), now)
        elif not (is_week and await count_divisions(connection, Week(server.id, first))):
            return
        if server.channel_id and (server.set_up_on or first) <= next_day:
            await enqueue(connection, AnnounceChampions(server.id, period, str(first)), now)


async def decide_again(connection: Connection, server_id: int, now: datetime) -> None:
    """After a ruling, decide again each period whose board is still kept.

    In earlier periods, the titles of someone who has been let back in return to them.
    """
    week, month = (period.last_finished(now)[0] for period in _PERIODS)
    oldest = Period.WEEK.span(last_closed_everywhere(now) - (DAYS_KEPT - 2) * DAY)[0]
    weeks = [(Period.WEEK, first) for first in (week, week - 7 * DAY) if first >= oldest]
    for period, first in (*weeks, (Period.MONTH, month)):
        if server_id in await champions.decided_servers(connection, period, first):
            when = ServerPeriod(server_id, period, first)
            await champions.set_champions(connection, when, await _winners(connection, when))
            await _rescore_excluded_champions(connection, when)
    await champions.drop_beaten_titles(connection, server_id)


async def _rescore_excluded_champions(connection: Connection, when: ServerPeriod) -> None:
    """Update the points of those who are on no board, as a result may have been voided."""
    for player_id in await champions.champions_of(connection, when, excluded=True):
        void = await voided_results(connection, player_id)
        counted = [
            one
            for one in await player_results(connection, player_id)
            if when.first_day <= one.day <= _last_day(when)
            and (when.server_id, one.daily, one.day) not in void
        ]
        points = total_score(counted) if any(one.won for one in counted) else 0
        await champions.save_title(connection, when, player_id, points)


async def _podium(connection: Connection, when: ServerPeriod) -> list[Entry]:
    podium, period = list[Entry](), Period(when.period)
    for number in range(1, _MOST_PAGES + 1):
        page = await read_page(connection, None, period, when.first_day, when.server_id, 0, number)
        podium += [entry for entry in page.entries if entry.rank <= 3 and entry.has_won]
        if number == page.pages or page.entries[-1].rank > 3:
            break
    return podium


async def _winners(connection: Connection, when: ServerPeriod) -> dict[int, int]:
    """Return the points of whoever tops the podium, by player."""
    podium = await _podium(connection, when)
    return {one.player_id: one.score for one in podium if one.rank == podium[0].rank}


def _last_day(of: ServerPeriod | Champion) -> date:
    return Period(of.period).span(of.first_day)[1]


async def hall_of_fame(services: Services, server_id: int, limit: int) -> list[Champion]:
    """Return a server's champions, starting with the period that ended last."""
    async with services.database.read() as connection:
        hall = await champions.hall_of_fame(connection, server_id, limit)
    ended = (one for one in hall if _last_day(one) <= last_closed_everywhere(services.now()))
    return sorted(ended, key=_last_day, reverse=True)


async def prepare_announcement(services: Services, send: AnnounceChampions) -> Announcement | None:
    """Store whom the announcement names and return it, unless it is old news or names nobody.

    It is stored so that it can be redrawn without an erased player, long after its board is gone.
    """
    when = ServerPeriod(send.server_id, send.period, date.fromisoformat(send.first_day))
    age = last_closed_everywhere(services.now()) - _last_day(when)
    async with services.database.read() as connection:
        mentions = await _mentions(connection, when)
    if not (mentions and timedelta() <= age < _STALE_AFTER):
        return None
    async with services.database.write() as connection:
        if not (post_id := await champions.unsent_announcement(connection, when)):
            await insert_post(connection, post_id := services.new_id(), CHAMPIONS)
        await champions.save_announcement(connection, post_id, when, mentions)
    return await read_announcement(services, post_id)


async def _mentions(connection: Connection, when: ServerPeriod) -> list[Mention]:
    podium, week = await _podium(connection, when), Week(when.server_id, when.first_day)
    found = [
        Mention(one.player_id, PODIUM, one.rank, one.score, one.rank == podium[0].rank)
        for one in podium
    ]
    if when.period == Period.WEEK:
        promoted = await moved_up(connection, week)
        for division in await read_divisions(connection, week):
            for one in division.entries:
                won, up = one in division.winners, one.player_id in promoted
                if won or up:
                    found += [Mention(one.player_id, division.number, one.rank, one.score, won, up)]
    return found


async def read_announcement(services: Services, post_id: int) -> Announcement:
    async with services.database.read() as connection:
        post = await load_post(connection, post_id)
        assert post
        when, mentions = await champions.load_announcement(connection, post_id)
        server = await load_server(connection, when.server_id)
    return Announcement(post, server, Period(when.period), when.first_day, mentions)


async def enqueue_role_changes(services: Services) -> None:
    """Have the champion's role moved wherever it is not with last week's champions."""
    async with services.database.read() as connection:
        if not await _wrong_holders(connection, services.now()):
            return
    async with services.database.write() as connection:  # Read again, as one may have been erased.
        for holder in await _wrong_holders(connection, services.now()):
            await enqueue(connection, SetRole(*holder), services.now())


async def _wrong_holders(connection: Connection, now: datetime) -> list[Holder]:
    wrong = await champions.current_holders(connection) ^ await _expected_holders(connection, now)
    refused = {server.id for server in await servers_set_up(connection) if server.role_refused}
    return sorted(holder for holder in wrong if holder.server_id not in refused)


async def _expected_holders(
    connection: Connection, now: datetime, server_id: int | None = None
) -> set[Holder]:
    monday = Period.WEEK.last_finished(now)[0]
    return await champions.expected_holders(connection, Period.WEEK, monday, server_id)


async def should_hold_role(services: Services, send: SetRole) -> bool:
    async with services.database.read() as connection:
        return send.holder in await _expected_holders(connection, services.now(), send.server_id)


async def record_role(services: Services, send: SetRole, *, holds: bool) -> None:
    async with services.database.write() as connection:
        if holds and await member_name(connection, send.player_id, send.server_id) is None:
            await enqueue(connection, send, services.now())  # They erased their data meanwhile.
        else:
            await champions.set_holder(connection, send.holder, holds=holds)

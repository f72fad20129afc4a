"""A server's titles: deciding them, naming their holders and giving the champion's role.

A week or a month is decided once, by storing its final table. After that, a ruling changes only the
row of the player whom it is about.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from statistics import mean

from winery.data.modes.daily import player_results
from winery.data.posts import Post, insert_post, load_post
from winery.data.server import champions, settings
from winery.data.server.activity import players_between, results_by_player
from winery.data.server.champions import FinalScore, Holder, Honour, Mention, ServerPeriod, Standing
from winery.data.server.divisions import Week, count_divisions
from winery.data.server.moderation import memberships
from winery.data.server.settings import Server
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, Period, last_closed_everywhere
from winery.play.modes.daily.scoring import total_score
from winery.play.outbox import Priority, Send, enqueue
from winery.play.posts import CHAMPIONS
from winery.play.runtime.services import Services, for_each
from winery.play.server import divisions

_PERIODS = (Period.WEEK, Period.MONTH)
_STALE_AFTER = 7 * DAY
"""After a longer outage the last month still enters the hall of fame, but is not announced."""
_OPEN_TO_RULINGS = 62 * DAY
"""From a period's first day, so that it always reaches last month."""
_ON_THE_PODIUM = 3
_RECENT_WEEKS, _BEST_WEEKS, _FEWEST_WEEKS = 8, 3, 2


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
    for period in _PERIODS:
        first = period.last_finished(services.now())[0]
        async with services.database.write() as connection:
            servers = await champions.undecided_servers(connection, period, first)
        await for_each(servers, partial(_decide, services, period, first))


async def _decide(services: Services, period: Period, first: date, server: Server) -> None:
    when, next_day = ServerPeriod(server.id, period, first), period.span(first)[1] + DAY
    is_week, now = period is Period.WEEK, services.now()
    if is_week:
        await divisions.draw_if_due(services, Week(server.id, next_day))
    async with services.database.write() as connection:
        if not await champions.claim_decision(connection, when):
            return
        before = await champions.honours(connection, when, 1)
        await champions.replace_table(connection, when, await _final_table(connection, when))
        if await champions.honours(connection, when, 1) in ([], before):
            return
        if is_week:  # Discord may have refused before, or last week's champion lost the role.
            await settings.update_server(connection, server.id, role_refused=False)
            for holder in await _expected_holders(connection, now, server.id):
                await enqueue(connection, SetRole(*holder), now)
        if server.channel_id and (server.set_up_on or first) <= next_day:
            await enqueue(connection, AnnounceChampions(server.id, period, str(first)), now)


async def _final_table(connection: Connection, when: ServerPeriod) -> list[FinalScore]:
    """Score everyone who won a daily in the period, and was a member before it ended."""
    server_id, span = when.server_id, (when.first_day, _last_day(when))
    ids = await players_between(connection, server_id, span, joined_by=span[1])
    week, beat = Week(server_id, when.first_day), dict[int, int]()
    if when.period == Period.WEEK and not await count_divisions(connection, week):
        scores = await divisions.recent_scores(connection, week.plus(-1), ids, _RECENT_WEEKS - 1)
        beat = handicaps({id_: list(scores[id_].values()) for id_ in ids})
    return [
        FinalScore(id_, total_score(own), beat.get(id_))
        async for id_, own in results_by_player(connection, server_id, span, ids)
        if any(one.won for one in own)
    ]


def handicaps(past: dict[int, list[int]]) -> dict[int, int]:
    """Return the average of each player's best recent weeks, which a rising star must beat.

    Only the best count, so a week that is missed or thrown away gains nothing. It takes two weeks
    of play to have a handicap, or one while nobody has more.
    """
    played = {id_: sorted(filter(None, weeks))[-_BEST_WEEKS:] for id_, weeks in past.items()}
    needed = min(_FEWEST_WEEKS, max([1, *map(len, played.values())]))
    return {id_: round(mean(best)) for id_, best in played.items() if len(best) >= needed}


async def follow_ruling(
    connection: Connection, server_id: int, player_id: int, today: date
) -> None:
    """Correct one player's points in recent final tables. Without a win, they have none."""
    member = (await memberships(connection, player_id))[server_id]
    results = member.counted(await player_results(connection, player_id))
    for when in await champions.open_to_rulings(connection, server_id, today - _OPEN_TO_RULINGS):
        own = [one for one in results if when.first_day <= one.day <= _last_day(when)]
        points = total_score(own) if any(one.won for one in own) else 0
        if not await champions.change_points(connection, when, player_id, points) and points:
            table = await _final_table(connection, when)  # A ruling may have kept them out of it.
            rows = [one for one in table if one.player_id == player_id]
            await champions.add_scores(connection, when, rows)


def _last_day(of: ServerPeriod | Standing) -> date:
    return Period(of.period).span(of.first_day)[1]


async def hall_of_fame(services: Services, server_id: int, limit: int) -> list[Standing]:
    """Return a server's champions and rising stars, starting with the period that ended last."""
    async with services.database.read() as connection:
        hall = await champions.hall_of_fame(connection, server_id, limit)
    ended = (one for one in hall if _last_day(one) <= last_closed_everywhere(services.now()))
    return sorted(ended, key=_last_day, reverse=True)


async def prepare_announcement(services: Services, send: AnnounceChampions) -> Announcement | None:
    """Store whom the announcement names and return it, unless it is old news or names nobody.

    It is stored so that it can be redrawn as it was, but for an erased player.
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
    week, found = Week(when.server_id, when.first_day), []
    for top in await champions.honours(connection, when, _ON_THE_PODIUM):
        if top.rank <= _ON_THE_PODIUM:
            found.append(Mention(top.player_id, Honour.PODIUM, top.rank, top.points, top.rank == 1))
        if top.rise:
            rise = top.rise if top.handicap else None
            found.append(Mention(top.player_id, Honour.RISING_STAR, 1, top.points, True, rise=rise))
    if when.period == Period.WEEK:
        promoted = await divisions.moved_up(connection, week)
        for division in await divisions.read_divisions(connection, week):
            for one in division.entries:
                won, up = one in division.winners, one.player_id in promoted
                if won or up:
                    named = Mention(one.player_id, Honour.DIVISION, one.rank, one.score, won)
                    found.append(named._replace(division=division.number, moves_up=up))
    return found


async def read_announcement(services: Services, post_id: int) -> Announcement:
    async with services.database.read() as connection:
        post = await load_post(connection, post_id)
        assert post
        when, mentions = await champions.load_announcement(connection, post_id)
        server = await settings.load_server(connection, when.server_id)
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
    servers = await settings.servers_set_up(connection)
    refused = {server.id for server in servers if server.role_refused}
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
        if holds and await settings.member_name(connection, send.player_id, send.server_id) is None:
            await enqueue(connection, send, services.now())  # They erased their data meanwhile.
        else:
            await champions.set_holder(connection, send.holder, holds=holds)

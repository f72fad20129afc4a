"""A server's one post a day: yesterday's recap, and today so far."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta

from winery.data.playing.dailies import (
    Result,
    days_won_in_server,
    last_played_in_server,
    members_results,
    solvers,
)
from winery.data.sending.posts import add_day_post, day_post_subject, has_day_post, load_post
from winery.data.server.servers import Server, claim_recap, load_server, servers_due, update_server
from winery.data.storage.database import Connection
from winery.engine.rules import Rules
from winery.play.calendar.days import DAY, day_of, streaks
from winery.play.calendar.zones import zone_called
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.play.modes.daily.standings import Page, Period, read_page
from winery.play.runtime.club import Club
from winery.play.sending.posts import TODAY

QUIET_AFTER = 7 * DAY
"""A server where nobody has played for this long gets no more posts until someone does."""


@dataclass(frozen=True)
class Recap:
    server: Server
    day: date
    """The day before the post's own."""
    pages: dict[Rules, Page]
    """The top of that day's boards, for the games that somebody played."""
    streak: int
    """Days running on which someone in the server has won."""
    took_part: list[tuple[str, Result]] = field(default_factory=list)
    """On that day, by name."""
    finished: list[tuple[str, Result]] = field(default_factory=list)
    """On the post's own day."""
    solved: dict[date, list[str]] = field(default_factory=dict)
    post_id: int = 0
    revision: int = 0


def last_recap_due(server: Server, now: datetime) -> date:
    local = now.astimezone(zone_called(server.zone)).replace(tzinfo=None)
    return (local - timedelta(hours=server.hour)).date() - DAY


async def claim_recaps(club: Club) -> AsyncIterator[Recap]:
    """Each is claimed before it is handed out, so none is ever posted twice.

    After an outage only the latest day is told.
    """
    async with club.database.read() as connection:
        behind = await servers_due(connection, day_of(club.now()))
    for server in behind:
        day, post_id = last_recap_due(server, club.now()), club.new_id()
        if server.recapped and server.recapped >= day:
            continue
        async with club.database.write() as connection:
            if not await claim_recap(connection, server.id, day):
                continue
            played = await last_played_in_server(connection, server.id, day - QUIET_AFTER)
            if not any(sign and day - sign < QUIET_AFTER for sign in (server.set_up_on, played)):
                continue
            await add_day_post(connection, server.id, day + DAY, post_id, TODAY)
        async with club.database.read() as connection:
            recap = await _read(connection, server, day, post_id)
        yield recap


async def current_recap(club: Club, post_id: int) -> Recap | None:
    async with club.database.read() as connection:
        if subject := await day_post_subject(connection, post_id):
            return await _read(
                connection, await load_server(connection, subject[0]), subject[1] - DAY, post_id
            )
    return None


async def change_server(club: Club, server_id: int, **changes: object) -> Server:
    """With no changes, only reads."""
    async with club.database.write() as connection:
        if changes:
            await update_server(connection, server_id, **changes)
        return await load_server(connection, server_id)


async def set_up(club: Club, server_id: int, **changes: object) -> Server:
    """A manager's change. The next post comes at its hour, and never at once because of this."""
    async with club.database.write() as connection:
        before = await load_server(connection, server_id)
        await update_server(connection, server_id, set_up_on=day_of(club.now()), **changes)
        server = await load_server(connection, server_id)
        if not before.channel_id or (before.zone, before.hour) != (server.zone, server.hour):
            due = last_recap_due(server, club.now())
            posted = await has_day_post(connection, server_id, due + 2 * DAY)
            server = replace(server, recapped=due + posted * DAY)
            await update_server(connection, server_id, recapped=server.recapped)
        return server


def next_post_at(server: Server, now: datetime) -> datetime:
    day = max(server.recapped or date.min, last_recap_due(server, now)) + 2 * DAY
    return datetime.combine(day, time(server.hour), zone_called(server.zone))


async def _read(connection: Connection, server: Server, day: date, post_id: int) -> Recap:
    post, days = await load_post(connection, post_id), (day, day + DAY)
    pages = {
        rules: await read_page(connection, rules, Period.TODAY, day, server.id)
        for rules in DAILY_GAMES
    }
    return Recap(
        server,
        day,
        {rules: page for rules, page in pages.items() if page.players},
        streaks(await days_won_in_server(connection, server.id), day + DAY)[0],
        await members_results(connection, server.id, day, finished=False),
        await members_results(connection, server.id, day + DAY, finished=True),
        {one: await solvers(connection, server.id, one) for one in days},
        post_id,
        post.revision if post else 0,
    )

"""A server's one post a day: yesterday's results, and today's so far."""

from dataclasses import dataclass, field, replace
from datetime import date
from heapq import nlargest

from winery.data.modes.daily import MAIN_DAILIES, Daily, Result
from winery.data.modes.race import has_race_night
from winery.data.players.achievements import Milestone, MilestoneKind
from winery.data.posts import add_day_post, day_post_subject, has_day_post, load_post
from winery.data.server.activity import (
    days_won_in_server,
    last_played_in_server,
    members_milestones,
    members_results,
    puzzle_solvers,
)
from winery.data.server.settings import (
    Server,
    claim_day_to_post,
    load_server,
    servers_set_up,
    update_server,
)
from winery.data.storage.database import Connection
from winery.engine.rules import Rules
from winery.play.calendar.days import DAY, last_closed_everywhere, streaks
from winery.play.modes.daily.scoring import day_score
from winery.play.modes.daily.standings import PAGE, Entry, Page
from winery.play.outbox import Priority, Send, enqueue
from winery.play.posts import TODAY, SeenMessage, record_shown_in
from winery.play.ranks import ranked
from winery.play.runtime.services import Services, for_each
from winery.play.server.settings import change_server, last_day_post_due

QUIET_AFTER = 7 * DAY
"""A server where nobody has played for this long gets no more posts until someone does."""


@dataclass(frozen=True)
class PostDay(Send):
    kind = "post day"
    post_id: int


@dataclass(frozen=True)
class PingRole(Send):
    """A message of its own, since a notification shows no text for one made of components."""

    kind = "ping role"
    priority = Priority.LOW
    post_id: int


@dataclass(frozen=True)
class DayPost:
    """Everything that the day's post says."""

    server: Server
    day: date
    """The day before the post's own."""
    pages: dict[Rules, Page]
    """The top of that day's boards, for the main dailies that somebody played."""
    streak: int
    """Days running on which someone in the server has won."""
    took_part: list[tuple[str, Result]] = field(default_factory=list)
    """On that day, by name."""
    finished: list[tuple[str, Result]] = field(default_factory=list)
    """On the post's own day."""
    solved: dict[date, list[tuple[str, bool]]] = field(default_factory=dict)
    """For both days, who solved the puzzle and whether they saw its answer."""
    post_id: int = 0
    revision: int = 0
    celebrated: tuple[str, Milestone] | None = None
    """A name, and what they achieved on either day."""
    has_race_night: bool = False
    has_closed: bool = False
    """Whether the post's own day is over everywhere."""


async def enqueue_day_posts(services: Services) -> None:
    async def enqueue_if_due(server: Server) -> None:
        day = last_day_post_due(server, services.now())
        if server.recapped and server.recapped > day + DAY:  # The clock is wrong, or once was.
            await change_server(services, server.id, recapped=day)
        elif not server.recapped or server.recapped < day:
            async with services.database.write() as connection:
                if post_id := await claim_day_post(services, connection, server, day):
                    await enqueue(connection, PostDay(post_id), services.now())

    async with services.database.read() as connection:
        servers = await servers_set_up(connection)
    await for_each((server for server in servers if server.channel_id), enqueue_if_due)


async def claim_day_post(
    services: Services, connection: Connection, server: Server, day: date
) -> int | None:
    """The id of a new post on this day's results, for one caller only. None in a quiet server."""
    if not await claim_day_to_post(connection, server.id, day):
        return None
    if await has_day_post(connection, server.id, day + DAY):  # A wrong clock has been corrected.
        return None
    played = await last_played_in_server(connection, server.id, day - QUIET_AFTER)
    if not any(active and day - active < QUIET_AFTER for active in (server.set_up_on, played)):
        return None
    post_id = services.new_id()
    await add_day_post(connection, server.id, day + DAY, post_id, TODAY)
    return post_id


async def day_post_to_send(services: Services, post_id: int) -> DayPost | None:
    """With the server as it is now set up. None if another day's post is due by now."""
    day_post = await current_day_post(services, post_id)
    return (
        day_post
        if day_post and day_post.day >= last_day_post_due(day_post.server, services.now())
        else None
    )


async def record_posted(
    services: Services, day_post: DayPost, message: SeenMessage, *, retried: bool
) -> None:
    """After a retry the message may be an earlier try's, so it is edited to be sure."""
    shown = None if retried else day_post.revision
    async with services.database.write() as connection:
        await record_shown_in(
            connection, day_post.post_id, shown, message, services.now(), is_new=True
        )
        if day_post.server.ping_role:
            await enqueue(connection, PingRole(day_post.post_id), services.now())


async def record_refusal(services: Services, server: Server, *, channel_is_gone: bool) -> None:
    """Unless a manager has chosen another channel meanwhile."""
    change = {"channel_id": None} if channel_is_gone else {"refused": True}
    async with services.database.write() as connection:
        if (await load_server(connection, server.id)).channel_id == server.channel_id:
            await update_server(connection, server.id, **change)


async def current_day_post(services: Services, post_id: int) -> DayPost | None:
    async with services.database.read() as connection:
        if subject := await day_post_subject(connection, post_id):
            server, day = await load_server(connection, subject[0]), subject[1]
            day_post = await _read(connection, server, day - DAY, post_id)
            return replace(day_post, has_closed=day <= last_closed_everywhere(services.now()))
    return None


async def _read(connection: Connection, server: Server, day: date, post_id: int) -> DayPost:
    """Without those who came to the server after the post's day, as it may be redrawn later."""
    post, days = await load_post(connection, post_id), (day, day + DAY)
    took_part = await members_results(connection, server.id, day, day + DAY, finished=False)
    pages = {daily.rules: top_of_board(took_part, daily) for daily in MAIN_DAILIES}
    return DayPost(
        server,
        day,
        {rules: page for rules, page in pages.items() if page.players},
        streaks(await days_won_in_server(connection, server.id), day + DAY)[0],
        took_part,
        await members_results(connection, server.id, day + DAY, day + DAY, finished=True),
        {one: await puzzle_solvers(connection, server.id, one, day + DAY) for one in days},
        post_id,
        post.revision if post else 0,
        min(await members_milestones(connection, server.id, *days), key=_best_first, default=None),
        await has_race_night(connection, server.id),
    )


def _best_first(named: tuple[str, Milestone]) -> tuple[int, ...]:
    """The rarer kind, then the later day, then the longer streak or the higher badge."""
    _, milestone = named
    kind = list(MilestoneKind).index(MilestoneKind(milestone.kind))
    return kind, -milestone.day.toordinal(), -milestone.amount, milestone.player_id


def top_of_board(took_part: list[tuple[str, Result]], daily: Daily) -> Page:
    """As the leaderboard's first page, without its queries."""
    played = [one for one in took_part if one[1].daily == daily.id]
    best = nlargest(PAGE, played, key=lambda one: (day_score(one[1]), one[1].player_id))
    entries = [
        Entry(rank, result.player_id, name, day_score(result), result, result.won)
        for rank, (name, result) in ranked(best, lambda one: (-day_score(one[1]),))
    ]
    return Page(1, -(-len(played) // PAGE), len(played), entries, None)

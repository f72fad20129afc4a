"""A server's one post a day: the state of the week, yesterday's results, and today's so far."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from winery.data import posts
from winery.data.installation import load_outages
from winery.data.modes.daily import Daily, Result
from winery.data.modes.race import has_race_night
from winery.data.players.achievements import Milestone, MilestoneKind
from winery.data.posts import Post
from winery.data.server import activity, settings
from winery.data.server.settings import Server
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, Period, days_in_a_row, is_open_anywhere
from winery.play.modes.daily.featured import featured_daily
from winery.play.modes.daily.scoring import day_score
from winery.play.modes.daily.standings import read_table
from winery.play.outbox import Priority, Send, enqueue
from winery.play.players.zones import zone_called
from winery.play.posts import TODAY
from winery.play.runtime.outages import days_down
from winery.play.runtime.services import Services, for_each
from winery.play.server.settings import last_day_post_due

_KINDS: list[str] = list(MilestoneKind)
_QUIET_AFTER = 3 * DAY
"""A server where nobody has played for this long gets no more posts until someone does."""


@dataclass(frozen=True)
class PostDay(Send):
    kind = "post day"
    post_id: int


@dataclass(frozen=True)
class PingRole(Send):
    """Ping in a message of its own, as a notification shows no text for one made of components."""

    kind = "ping role"
    priority = Priority.LOW
    post_id: int


class Lead(NamedTuple):
    """Who is at the top of a week's table."""

    names: list[str]
    margin: int
    """The points between first and second, which is 0 if several tie."""
    days_left: int
    """They include the post's own day, so last week has none."""
    is_final: bool


class DaysPlay(NamedTuple):
    featured: Daily
    results: list[tuple[str, Result]]
    """With each player's name, the best first."""
    solvers: list[tuple[str, bool]]
    """Who solved the puzzle, and whether they saw its answer."""


@dataclass(frozen=True)
class DayPost:
    """Everything that the day's post says. "Today" is the post's own day."""

    post: Post
    server: Server
    day: date
    lead: Lead | None
    """Only the latest post has it, as the table goes on to count later days."""
    streak: int
    """The days in a row on which someone in the server has won."""
    celebrated: tuple[str, Milestone] | None
    yesterday: DaysPlay
    today: DaysPlay
    has_race_night: bool
    is_latest: bool
    """Whether no later day's post is due yet."""


async def enqueue_day_posts(services: Services) -> None:
    async with services.database.read() as connection:
        servers = await settings.servers_set_up(connection)
    await for_each((one for one in servers if one.channel_id), partial(_enqueue_if_due, services))


async def _enqueue_if_due(services: Services, server: Server) -> None:
    """Enqueue the post on the latest day's results, unless that is done or the server is quiet."""
    day = last_day_post_due(server, services.now())
    if server.posted_through in (day, day + DAY):
        return
    async with services.database.write() as connection:
        if (server.posted_through or day) > day:  # The clock is wrong, or once was.
            await settings.update_server(connection, server.id, recapped=day)
        if not await settings.claim_day_to_post(connection, server.id, day):
            return
        if await posts.has_day_post(connection, server.id, day + DAY):  # The clock was put right.
            return
        played = await activity.last_played_in_server(connection, server.id, day - _QUIET_AFTER)
        if any(active and day - active < _QUIET_AFTER for active in (server.set_up_on, played)):
            await posts.insert_post(connection, post_id := services.new_id(), TODAY)
            await posts.add_day_post(connection, server.id, day + DAY, post_id)
            await enqueue(connection, PostDay(post_id), services.now())


async def send_again_if_owed(services: Services, server_id: int) -> None:
    """Enqueue the latest day's post. It is delivered only if it is today's and has no message."""
    async with services.database.write() as connection:
        for post_id in await posts.latest_day_post(connection, server_id):
            await enqueue(connection, PostDay(post_id), services.now())


async def record_refusal(services: Services, server: Server, *, channel_is_gone: bool) -> None:
    """Store that Discord refused the post, unless a manager has chosen another channel since."""
    change = {"channel_id": None} if channel_is_gone else {"refused": True}
    async with services.database.write() as connection:
        if (await settings.load_server(connection, server.id)).channel_id == server.channel_id:
            await settings.update_server(connection, server.id, **change)


async def current_day_post(services: Services, post_id: int) -> DayPost | None:
    """Read what the post should say now. It leaves out members who came after its day."""
    async with services.database.read() as connection:
        post = await posts.load_post(connection, post_id)
        if not (post and (subject := await posts.day_post_subject(connection, post_id))):
            return None
        id_, day = subject
        server, now = await settings.load_server(connection, id_), services.now()
        is_latest = day > last_day_post_due(server, now)
        yesterday = await _days_play(connection, id_, day - DAY, joined_by=day)
        milestones = await activity.members_milestones(connection, id_, day - DAY, day)
        down = days_down(await load_outages(connection), zone_called(server.zone))
        return DayPost(
            post,
            server,
            day,
            lead=await _lead(connection, id_, day, now) if is_latest else None,
            streak=days_in_a_row(await activity.days_won_in_server(connection, id_), day, down),
            celebrated=_celebrated(milestones, yesterday),
            yesterday=yesterday,
            today=await _days_play(connection, id_, day, joined_by=day),
            has_race_night=await has_race_night(connection, id_),
            is_latest=is_latest,
        )


async def _days_play(connection: Connection, id_: int, day: date, joined_by: date) -> DaysPlay:
    results = await activity.members_results(connection, id_, day, joined_by)
    return DaysPlay(
        await featured_daily(connection, id_, day),
        sorted(results, key=lambda one: -day_score(one[1])),
        await activity.puzzle_solvers(connection, id_, day, joined_by),
    )


async def _lead(connection: Connection, server_id: int, day: date, now: datetime) -> Lead | None:
    """Read the lead in yesterday's week, which on a Monday is last week.

    It takes two players, and a leader who has won.
    """
    table = await read_table(connection, server_id, Period.WEEK, day - DAY)
    names = [one.name or "" for one in table if one.rank == 1 and one.has_won]
    if len(table) < 2 or not names:
        return None
    sunday, margin = Period.WEEK.span(day - DAY)[1], table[0].score - table[1].score
    return Lead(names, margin, (sunday - day).days + 1, not is_open_anywhere(sunday, now))


def _celebrated(named: list[tuple[str, Milestone]], day: DaysPlay) -> tuple[str, Milestone] | None:
    """Pick the rarest kind, then the largest. A badge that came with a loss would tell who lost."""
    lost = {(result.player_id, result.daily) for _, result in day.results if not result.won}
    return min(
        ((name, one) for name, one in named if (one.player_id, one.daily) not in lost),
        key=lambda one: (_KINDS.index(one[1].kind), -one[1].amount, one[1].player_id),
        default=None,
    )

"""A server's set-up, when its next post is due, and the count of players that set-up shows."""

from datetime import date, datetime, time, timedelta

from winery.data.posts import has_day_post
from winery.data.server.activity import Turnout, count_turnout
from winery.data.server.settings import Server, load_server, update_server
from winery.play.calendar.days import DAY, Period, day_of
from winery.play.modes import modes_with
from winery.play.players.zones import move_days, zone_called
from winery.play.posts import server_changed
from winery.play.runtime.services import Services


async def find_server(services: Services, server_id: int) -> Server:
    async with services.database.read() as connection:
        return await load_server(connection, server_id)


async def change_server(services: Services, server_id: int, **changes: object) -> None:
    """Store these columns, with none of the effects that `set_up` has."""
    async with services.database.write() as connection:
        await update_server(connection, server_id, **changes)


async def set_up(services: Services, server_id: int, **changes: object) -> Server:
    """Make a manager's change. The first post waits for its hour, and no later one is lost."""
    async with services.database.write() as connection:
        before = await load_server(connection, server_id)
        await update_server(connection, server_id, set_up_on=day_of(services.now()), **changes)
        server = await load_server(connection, server_id)
        old, new = zone_called(before.zone), zone_called(server.zone)
        await move_days(connection, old, new, services.now(), home_server=server_id, zone=None)
        if (before.language, before.featured) != (server.language, server.featured):
            await server_changed(connection, server_id, services.now())
        if not before.channel_id or (before.zone, before.hour) != (server.zone, server.hour):
            due = last_day_post_due(server, services.now())
            posted = await has_day_post(connection, server_id, due + 2 * DAY)
            owed_after = (before.channel_id and before.posted_through) or date.max
            await update_server(connection, server_id, recapped=min(due + posted * DAY, owed_after))
        return await load_server(connection, server_id)


def last_day_post_due(server: Server, now: datetime) -> date:
    """Return the latest day whose results should have been posted by now."""
    local = now.astimezone(zone_called(server.zone)).replace(tzinfo=None)
    return (local - timedelta(hours=server.hour)).date() - DAY


def next_post_at(server: Server, now: datetime) -> datetime:
    day = max(server.posted_through or date.min, last_day_post_due(server, now)) + 2 * DAY
    return datetime.combine(day, time(server.hour), zone_called(server.zone))


async def recent_turnout(services: Services, server: Server) -> list[Turnout]:
    """Count who played this week and last week, in the server's time zone."""
    zone, shared = zone_called(server.zone), modes_with(shared=True)
    monday = Period.WEEK.span(services.now().astimezone(zone).date())[0]
    async with services.database.read() as connection:
        return [
            await count_turnout(connection, server.id, first, zone, joined_before, shared)
            for first, joined_before in ((monday, date.max), (monday - 7 * DAY, monday))
        ]

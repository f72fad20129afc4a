"""A server's set-up, and when its next post is due."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from winery.data.sending.posts import has_day_post
from winery.data.server.servers import Server, load_server, update_server
from winery.play.calendar.days import DAY, day_of
from winery.play.calendar.zone_changes import move_followers
from winery.play.calendar.zones import zone_called
from winery.play.runtime.club import Club
from winery.play.sending.posts import server_changed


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
        old, new = zone_called(before.zone), zone_called(server.zone)
        await move_followers(connection, server_id, old, new, club.now())
        if before.language != server.language:
            await server_changed(connection, server_id, club.now())
        if not before.channel_id or (before.zone, before.hour) != (server.zone, server.hour):
            due = last_recap_due(server, club.now())
            posted = await has_day_post(connection, server_id, due + 2 * DAY)
            server = replace(server, recapped=due + posted * DAY)
            await update_server(connection, server_id, recapped=server.recapped)
        return server


def last_recap_due(server: Server, now: datetime) -> date:
    """The latest day whose results should have been posted by now."""
    local = now.astimezone(zone_called(server.zone)).replace(tzinfo=None)
    return (local - timedelta(hours=server.hour)).date() - DAY


def next_post_at(server: Server, now: datetime) -> datetime:
    day = max(server.recapped or date.min, last_recap_due(server, now)) + 2 * DAY
    return datetime.combine(day, time(server.hour), zone_called(server.zone))

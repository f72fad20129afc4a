"""How many of a server's members played, this week and last."""

from datetime import date
from typing import NamedTuple

from winery.data.server.servers import Server
from winery.data.server.turnout import members_who_played
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, start_of
from winery.play.calendar.periods import Period
from winery.play.calendar.zones import zone_called
from winery.play.modes import modes_with
from winery.play.runtime.club import Club

_WEEK = 7 * DAY


class Turnout(NamedTuple):
    new: int
    """They had not played before that week, or first came to this server in it."""
    came_back: int

    @property
    def played(self) -> int:
        return self.new + self.came_back


async def recent_turnout(club: Club, server: Server) -> tuple[Turnout, Turnout]:
    """This week's and last week's, in the server's time zone."""
    monday = Period.WEEK.span(club.now().astimezone(zone_called(server.zone)).date())[0]
    async with club.database.read() as connection:
        return (
            await _turnout(connection, server, monday, joined_before=date.max),
            await _turnout(connection, server, monday - _WEEK, joined_before=monday),
        )


async def _turnout(
    connection: Connection, server: Server, monday: date, joined_before: date
) -> Turnout:
    zone = zone_called(server.zone)
    start, end = start_of(monday, zone), start_of(monday + _WEEK, zone)
    found = await members_who_played(connection, server.id, start, end, modes_with(shared=True))
    here = [one for one in found if (one.since or date.min) < joined_before]
    came_back = sum(one.played_earlier and (one.since or date.min) < monday for one in here)
    return Turnout(len(here) - came_back, came_back)

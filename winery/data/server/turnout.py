"""Which of a server's members have made a move in any game, and when."""

from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.playing.games import HAS_A_MOVE
from winery.data.storage.database import Connection
from winery.data.tables import entrants, games, members

_OLDEST_RESUMED = timedelta(weeks=8)
"""Games are indexed by their start, so one that was begun longer ago is not looked at."""


class Attendance(NamedTuple):
    since: date | None
    """When they first used the bot in this server."""
    played_earlier: bool


async def members_who_played(
    connection: Connection,
    server_id: int,
    start: datetime,
    end: datetime,
    shared_modes: Collection[str],
) -> list[Attendance]:
    """Only those who have used the bot here since `start`, as the others' play is not its business.

    Moves have no times, so a game counts when it was begun and when it was last played.
    """

    def has_game(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
        own = sa.exists().where(
            games.c.owner_id == members.c.player_id,
            games.c.mode.not_in(shared_modes),
            HAS_A_MOVE,
            *conditions,
        )
        joined = sa.exists().where(
            entrants.c.player_id == members.c.player_id,
            games.c.id == entrants.c.event_id,
            *conditions,
        )
        return sa.or_(own, joined)

    begun, touched = games.c.started_at, games.c.touched_at
    played = sa.or_(
        has_game(begun >= start, begun < end),
        has_game(begun >= start - _OLDEST_RESUMED, begun < start, touched >= start, touched < end),
    )
    query = sa.select(members.c.since, has_game(begun < start))
    was_here = members.c.seen_on >= start.astimezone(UTC).date()
    rows = await connection.execute(query.where(members.c.server_id == server_id, was_here, played))
    return [Attendance(since, bool(earlier)) for since, earlier in rows]

"""Who is in which of a server's divisions in each week. Division 1 is the highest."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.server.moderation import is_excluded, same_member
from winery.data.storage.database import Connection, put
from winery.data.tables import division_places, division_weeks, members


class Week(NamedTuple):
    server_id: int
    monday: date

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(days=6)

    def plus(self, weeks: int) -> "Week":
        return Week(self.server_id, self.monday + timedelta(weeks=weeks))


class Place(NamedTuple):
    player_id: int
    division: int
    strength: int
    """Their average score in recent weeks, when they were placed."""


class DivisionSize(NamedTuple):
    division: int
    players: int
    highest_strength: int


_place = division_places.c
_ROWS_AT_A_TIME = 500


def _rows(week: Week, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    in_week = _place.server_id == week.server_id, _place.monday == week.monday
    return sa.select(*columns).where(*in_week)


async def drawn_at(connection: Connection, week: Week) -> datetime | None:
    query = sa.select(division_weeks.c.drawn_at).filter_by(**week._asdict())
    return (await connection.scalars(query)).first()


async def lock_week(connection: Connection, week: Week) -> None:
    """Make other transactions that lock this week wait until this one ends."""
    await put(connection, division_weeks, week._asdict())


async def set_undrawn(connection: Connection, week: Week) -> None:
    await put(connection, division_weeks, {**week._asdict(), "drawn_at": None})


async def undrawn_weeks(connection: Connection) -> list[Week]:
    query = sa.select(*division_weeks.c[Week._fields]).filter_by(drawn_at=None)
    return [Week(*row) for row in await connection.execute(query)]


async def replace_places(
    connection: Connection, week: Week, places: Sequence[Place], now: datetime
) -> None:
    """Store a week as drawn up, if anyone has a place, and delete all but the two before it."""
    if not places:
        await connection.execute(division_weeks.delete().filter_by(**week._asdict(), drawn_at=None))
        return
    await connection.execute(division_places.delete().filter_by(**week._asdict()))
    for start in range(0, len(places), _ROWS_AT_A_TIME):
        some = places[start : start + _ROWS_AT_A_TIME]
        rows = [week._asdict() | place._asdict() for place in some]
        await connection.execute(division_places.insert(), rows)
    await put(connection, division_weeks, {**week._asdict(), "drawn_at": now})
    for table in (division_places, division_weeks):
        earlier = table.delete().filter_by(server_id=week.server_id)
        await connection.execute(earlier.where(table.c.monday < week.plus(-2).monday))


async def save_place(connection: Connection, week: Week, place: Place) -> None:
    await put(connection, division_places, week._asdict() | place._asdict())


async def division_of(connection: Connection, week: Week, player_id: int) -> int | None:
    query = _rows(week, _place.division).filter_by(player_id=player_id)
    return (await connection.scalars(query)).first()


async def count_divisions(connection: Connection, week: Week) -> int:
    """One alone counts as none, since the server's own leaderboard is then the table."""
    count = sa.func.nullif(sa.func.max(_place.division), 1)
    return await connection.scalar(_rows(week, count)) or 0


async def division_sizes(connection: Connection, week: Week) -> list[DivisionSize]:
    query = _rows(week, _place.division, sa.func.count(), sa.func.max(_place.strength))
    rows = await connection.execute(query.group_by(_place.division).order_by(_place.division))
    return [DivisionSize(*row) for row in rows]


async def named_places(
    connection: Connection, week: Week, division: int | None = None
) -> dict[Place, str]:
    """Return the places in one division or all, in order, with names and without the excluded."""
    query = _rows(week, _place.player_id, _place.division, _place.strength, members.c.name)
    query = query.where(same_member(division_places), ~is_excluded(division_places))
    if division:
        query = query.where(_place.division == division)
    rows = await connection.execute(query.order_by(_place.division, _place.player_id))
    return {Place(*place): name for *place, name in rows}

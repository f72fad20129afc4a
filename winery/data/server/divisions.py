"""Who is in which of a server's divisions in each week. Division 1 is the highest."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import division_places, division_weeks, exclusions, members


class Week(NamedTuple):
    server_id: int
    monday: date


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
    return sa.select(*columns).where(
        _place.server_id == week.server_id, _place.monday == week.monday
    )


async def drawn_at(connection: Connection, week: Week) -> datetime | None:
    query = sa.select(division_weeks.c.drawn_at).filter_by(**week._asdict())
    moment: datetime | None = await connection.scalar(query)
    return moment


async def lock_week(connection: Connection, week: Week) -> None:
    """Make other transactions that lock this week wait until this one ends."""
    await put(connection, division_weeks, week._asdict())


async def mark_undrawn(connection: Connection, week: Week) -> None:
    await put(connection, division_weeks, {**week._asdict(), "drawn_at": None})


async def undrawn_weeks(connection: Connection) -> list[Week]:
    query = sa.select(*division_weeks.c["server_id", "monday"]).where(
        division_weeks.c.drawn_at.is_(None)
    )
    return [Week(*row) for row in await connection.execute(query)]


async def forget_if_undrawn(connection: Connection, week: Week) -> None:
    await connection.execute(division_weeks.delete().filter_by(**week._asdict(), drawn_at=None))


async def replace_places(
    connection: Connection, week: Week, places: Sequence[Place], now: datetime
) -> None:
    await connection.execute(division_places.delete().filter_by(**week._asdict()))
    for start in range(0, len(places), _ROWS_AT_A_TIME):
        some = places[start : start + _ROWS_AT_A_TIME]
        rows = [week._asdict() | place._asdict() for place in some]
        await connection.execute(division_places.insert(), rows)
    await put(connection, division_weeks, {**week._asdict(), "drawn_at": now})


async def save_place(connection: Connection, week: Week, place: Place) -> None:
    await put(connection, division_places, week._asdict() | place._asdict())


async def forget_weeks_before(connection: Connection, week: Week) -> None:
    for table in (division_places, division_weeks):
        earlier = table.delete().filter_by(server_id=week.server_id)
        await connection.execute(earlier.where(table.c.monday < week.monday))


async def division_of(connection: Connection, week: Week, player_id: int) -> int | None:
    query = _rows(week, _place.division).filter_by(player_id=player_id)
    division: int | None = await connection.scalar(query)
    return division


async def count_divisions(connection: Connection, week: Week) -> int:
    return await connection.scalar(_rows(week, sa.func.max(_place.division))) or 0


async def division_sizes(connection: Connection, week: Week) -> list[DivisionSize]:
    query = _rows(week, _place.division, sa.func.count(), sa.func.max(_place.strength))
    rows = await connection.execute(query.group_by(_place.division).order_by(_place.division))
    return [DivisionSize(*row) for row in rows]


async def named_places(
    connection: Connection, week: Week, division: int | None = None
) -> dict[Place, str]:
    """Of one division or all, with each player's name. Excluded players are left out."""
    query = _rows(week, _place.player_id, _place.division, _place.strength, members.c.name)
    query = query.where(
        *(key == _place[key.name] for key in members.primary_key),
        ~sa.exists().where(*(key == _place[key.name] for key in exclusions.c)),
    )
    if division:
        query = query.where(_place.division == division)
    rows = await connection.execute(query.order_by(_place.player_id))
    return {Place(*place): name for *place, name in rows}

"""Each server's weekly race night. Its game and format are those of its latest race."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from winery.data.groups.races import Race, Stage
from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import race_nights, races


@dataclass(frozen=True)
class RaceNight:
    server_id: int
    race_id: int
    """This week's race, or the first round of its series."""
    zone: str
    minute_of_week: int
    """When it starts, by the clocks in that zone, counted from Monday at 00:00."""
    planned_at: datetime
    """This week's usual start, even if a moderator has moved it."""
    opened_at: datetime
    posted: bool = False
    """Whether this week's lobby has been queued for posting."""


_IS_STILL_TO_END = sa.and_(
    sa.or_(races.c.id == race_nights.c.race_id, races.c.post_id == race_nights.c.race_id),
    races.c.weekly,
    races.c.wakes_at.is_not(None),
)
_NEXT = (
    sa.select(races)
    .select_from(race_nights.join(races, _IS_STILL_TO_END))
    .where(race_nights.c.server_id == sa.bindparam("server"))
)
_EXISTS = sa.select(race_nights.c.race_id).filter_by(server_id=sa.bindparam("server"))
_IS_TIME_TO_POST = sa.or_(
    races.c.stage != Stage.LOBBY, races.c.scheduled_at <= sa.bindparam("post_by")
)
_DUE = (
    sa.select(race_nights.c.server_id)
    .select_from(race_nights.outerjoin(races, _IS_STILL_TO_END))
    .where(
        sa.or_(
            races.c.id.is_(None),
            race_nights.c.opened_at > sa.bindparam("opened_by"),
            sa.and_(~race_nights.c.posted, _IS_TIME_TO_POST),
        )
    )
)


async def next_race_night(connection: Connection, server_id: int) -> Race | None:
    """Its lobby, or the round that is being raced. None if the server has no race night."""
    row = (await connection.execute(_NEXT, {"server": server_id})).first()
    return Race(**row._asdict()) if row else None


async def has_race_night(connection: Connection, server_id: int) -> bool:
    return await connection.scalar(_EXISTS, {"server": server_id}) is not None


async def race_nights_due(
    connection: Connection, post_by: datetime, opened_by: datetime
) -> list[int]:
    """The servers whose night is over, unposted and near, or was opened after `opened_by`."""
    return list(await connection.scalars(_DUE, {"post_by": post_by, "opened_by": opened_by}))


async def lock_race_night(connection: Connection, server_id: int) -> RaceNight | None:
    query = sa.select(race_nights).filter_by(server_id=server_id).with_for_update()
    row = (await connection.execute(query)).first()
    return RaceNight(**row._asdict()) if row else None


async def add_race_night(connection: Connection, night: RaceNight) -> bool:
    """False if the server has one already."""
    insert = upsert(connection, race_nights).values(vars(night)).on_conflict_do_nothing()
    return await connection.scalar(insert.returning(race_nights.c.server_id)) is not None


async def save_race_night(connection: Connection, night: RaceNight) -> None:
    await put(connection, race_nights, vars(night))


async def delete_race_night(connection: Connection, server_id: int) -> None:
    await connection.execute(race_nights.delete().filter_by(server_id=server_id))

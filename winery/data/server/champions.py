"""Each server's hall of fame."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, upsert
from winery.data.tables import champions, crownings, exclusions, members


class Champion(NamedTuple):
    period: str
    first_day: date
    player_id: int
    name: str
    points: int


async def claim_crowning(
    connection: Connection, server_id: int, period: str, first_day: date
) -> bool:
    """True for exactly one caller, in whichever process."""
    insert = upsert(connection, crownings).values(
        server_id=server_id, period=period, first_day=first_day
    )
    return (
        await connection.scalar(insert.on_conflict_do_nothing().returning(crownings.c.period))
        is not None
    )


async def forget_crownings_after(connection: Connection, period: str, first_day: date) -> None:
    later = crownings.delete().filter_by(period=period).where(crownings.c.first_day > first_day)
    await connection.execute(later)


async def champions_of(
    connection: Connection, server_id: int, period: str, first_day: date
) -> dict[int, int]:
    """Their points, by player."""
    query = sa.select(champions.c.player_id, champions.c.points)
    query = query.filter_by(server_id=server_id, period=period, first_day=first_day)
    return {row.player_id: row.points for row in await connection.execute(query)}


async def crowned_servers(connection: Connection, period: str, first_day: date) -> set[int]:
    query = sa.select(crownings.c.server_id).filter_by(period=period, first_day=first_day)
    return set(await connection.scalars(query))


async def set_champions(
    connection: Connection, server_id: int, period: str, first_day: date, points: Mapping[int, int]
) -> None:
    key = {"server_id": server_id, "period": period, "first_day": first_day}
    await connection.execute(champions.delete().filter_by(**key))
    for player_id, total in points.items():
        await connection.execute(
            champions.insert().values(player_id=player_id, points=total, **key)
        )


async def hall_of_fame(connection: Connection, server_id: int, limit: int) -> list[Champion]:
    """The latest first."""
    one, key = champions.c, ("player_id", "server_id")
    query = sa.select(one.period, one.first_day, one.player_id, members.c.name, one.points)
    query = query.join(members, sa.and_(*(members.c[name] == one[name] for name in key)))
    excluded = sa.exists().where(*(exclusions.c[name] == one[name] for name in key))
    query = query.where(one.server_id == server_id, ~excluded)
    rows = await connection.execute(
        query.order_by(one.first_day.desc(), one.period, one.player_id).limit(limit)
    )
    return [Champion(*row) for row in rows]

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
    """Their points, by player, leaving out anyone who is excluded."""
    query = sa.select(champions.c.player_id, champions.c.points).where(~_is_excluded(champions))
    query = query.filter_by(server_id=server_id, period=period, first_day=first_day)
    return {row.player_id: row.points for row in await connection.execute(query)}


async def crowned_servers(connection: Connection, period: str, first_day: date) -> set[int]:
    query = sa.select(crownings.c.server_id).filter_by(period=period, first_day=first_day)
    return set(await connection.scalars(query))


async def set_champions(
    connection: Connection, server_id: int, period: str, first_day: date, points: Mapping[int, int]
) -> None:
    """An excluded player's title stays stored, so that it can return with them."""
    key = {"server_id": server_id, "period": period, "first_day": first_day}
    await connection.execute(champions.delete().filter_by(**key).where(~_is_excluded(champions)))
    for player_id, total in points.items():
        await connection.execute(
            champions.insert().values(player_id=player_id, points=total, **key)
        )


async def hall_of_fame(connection: Connection, server_id: int, limit: int) -> list[Champion]:
    """The latest first."""
    one, key = champions.c, ("player_id", "server_id")
    query = sa.select(one.period, one.first_day, one.player_id, members.c.name, one.points)
    query = query.join(members, sa.and_(*(members.c[name] == one[name] for name in key)))
    query = query.where(one.server_id == server_id, ~_is_excluded(champions))
    rows = await connection.execute(
        query.order_by(one.first_day.desc(), one.period, one.player_id).limit(limit)
    )
    return [Champion(*row) for row in rows]


async def excluded_champions(
    connection: Connection, server_id: int, period: str, first_day: date
) -> list[int]:
    query = sa.select(champions.c.player_id).where(_is_excluded(champions))
    query = query.filter_by(server_id=server_id, period=period, first_day=first_day)
    return list(await connection.scalars(query))


async def set_points(
    connection: Connection, server_id: int, period: str, first_day: date, player_id: int, to: int
) -> None:
    key = {"server_id": server_id, "period": period, "first_day": first_day}
    await connection.execute(
        champions.update().filter_by(player_id=player_id, **key).values(points=to)
    )


async def drop_beaten_titles(connection: Connection, server_id: int, periods: list[str]) -> None:
    """When a champion is let back in, whoever has the most points in each period keeps it."""
    rival = champions.alias()
    same = (rival.c[name] == champions.c[name] for name in ("server_id", "period", "first_day"))
    is_beaten = sa.exists().where(*same, rival.c.points > champions.c.points, ~_is_excluded(rival))
    titles = champions.delete().filter_by(server_id=server_id)
    titles = titles.where(champions.c.period.in_(periods), ~_is_excluded(champions))
    await connection.execute(titles.where(sa.or_(is_beaten, champions.c.points == 0)))


def _is_excluded(titles: sa.FromClause) -> sa.Exists:
    return sa.exists().where(*(column == titles.c[column.name] for column in exclusions.c))

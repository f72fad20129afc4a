"""Each server's hall of fame, its announcements, and who holds its champion's role."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import (
    announced,
    announcements,
    champions,
    crownings,
    exclusions,
    members,
    role_holders,
    servers,
)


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


class Holder(NamedTuple):
    player_id: int
    server_id: int
    role_id: int


async def current_holders(connection: Connection, player_id: int | None = None) -> set[Holder]:
    query = sa.select(role_holders)
    rows = await connection.execute(query.filter_by(player_id=player_id) if player_id else query)
    return {Holder(*row) for row in rows}


async def expected_holders(
    connection: Connection, period: str, first_day: date, server_id: int | None = None
) -> set[Holder]:
    """That period's champions, in the servers that give them a role."""
    excluded = sa.exists().where(*(column == champions.c[column.name] for column in exclusions.c))
    is_member = sa.exists().where(*(key == champions.c[key.name] for key in members.primary_key))
    query = (
        sa.select(champions.c.player_id, servers.c.id, servers.c.champion_role)
        .filter_by(period=period, first_day=first_day)
        .join(servers, servers.c.id == champions.c.server_id)
        .where(servers.c.champion_role.is_not(None), is_member, ~excluded)
    )
    rows = await connection.execute(query.where(servers.c.id == server_id) if server_id else query)
    return {Holder(*row) for row in rows}


async def set_holder(connection: Connection, holder: Holder, *, holds: bool) -> None:
    if holds:
        await put(connection, role_holders, holder._asdict())
    else:
        await connection.execute(role_holders.delete().filter_by(**holder._asdict()))


PODIUM = 0
"""Used in place of a division's number."""


class Announcement(NamedTuple):
    server_id: int
    period: str
    first_day: date


class Mention(NamedTuple):
    player_id: int
    division: int
    rank: int
    score: int
    is_winner: bool
    moves_up: bool = False


async def save_announcement(
    connection: Connection, post_id: int, subject: Announcement, mentions: list[Mention]
) -> bool:
    """False if it left out someone who has erased their data."""
    await connection.execute(announcements.insert(), {"post_id": post_id, **subject._asdict()})
    rows = [{"post_id": post_id, **one._asdict()} for one in mentions]
    await connection.execute(announced.insert(), rows)
    present = sa.select(members.c.player_id).filter_by(server_id=subject.server_id)
    erased = announced.delete().filter_by(post_id=post_id)
    gone = await connection.execute(erased.where(announced.c.player_id.not_in(present)))
    return not gone.rowcount


async def load_announcement(
    connection: Connection, post_id: int
) -> tuple[Announcement, dict[Mention, str]]:
    """With each player's name, by division and then rank."""
    about = sa.select(*announcements.c[Announcement._fields]).filter_by(post_id=post_id)
    subject = Announcement(*(await connection.execute(about)).one())
    query = sa.select(*announced.c[Mention._fields], members.c.name).where(
        announced.c.post_id == post_id,
        members.c.player_id == announced.c.player_id,
        members.c.server_id == subject.server_id,
    )
    rows = await connection.execute(query.order_by(*announced.c["division", "rank", "player_id"]))
    return subject, {Mention(*mention): name for *mention, name in rows}

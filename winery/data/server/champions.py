"""Each server's champions, its announcements of them, and who holds their role."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.server.moderation import is_excluded, same_member
from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import (
    announced,
    announcements,
    champions,
    decided_periods,
    members,
    posts,
    role_holders,
    servers,
)

PODIUM = 0
"""Used in place of a division's number."""


class ServerPeriod(NamedTuple):
    """One week or month in one server."""

    server_id: int
    period: str
    first_day: date


class Champion(NamedTuple):
    period: str
    first_day: date
    player_id: int
    name: str
    points: int


class Holder(NamedTuple):
    player_id: int
    server_id: int
    role_id: int


class Mention(NamedTuple):
    """A player whom an announcement names, on its podium or for a division."""

    player_id: int
    division: int
    rank: int
    score: int
    is_winner: bool
    moves_up: bool = False
    name: str = ""
    """It is not stored, but read from the server's members."""


_STORED = Mention._fields[:-1]


async def claim_decision(connection: Connection, when: ServerPeriod) -> bool:
    """Record the period as decided. It returns True to exactly one caller, in whichever process."""
    insert = upsert(connection, decided_periods).values(when._asdict()).on_conflict_do_nothing()
    return await connection.scalar(insert.returning(decided_periods.c.period)) is not None


async def forget_decisions_after(connection: Connection, period: str, first_day: date) -> None:
    decisions = decided_periods.delete().filter_by(period=period)
    await connection.execute(decisions.where(decided_periods.c.first_day > first_day))


async def decided_servers(connection: Connection, period: str, first_day: date) -> set[int]:
    query = sa.select(decided_periods.c.server_id).filter_by(period=period, first_day=first_day)
    return set(await connection.scalars(query))


async def champions_of(
    connection: Connection, when: ServerPeriod, *, excluded: bool = False
) -> dict[int, int]:
    """Return the points of the champions who are not excluded, or else of those who are."""
    query = sa.select(champions.c.player_id, champions.c.points).filter_by(**when._asdict())
    query = query.where(is_excluded(champions) if excluded else ~is_excluded(champions))
    return {row.player_id: row.points for row in await connection.execute(query)}


async def set_champions(
    connection: Connection, when: ServerPeriod, points: Mapping[int, int]
) -> None:
    """Replace the champions. An excluded player's title stays stored, to return with them."""
    titles = champions.delete().filter_by(**when._asdict())
    await connection.execute(titles.where(~is_excluded(champions)))
    for player_id, total in points.items():
        await save_title(connection, when, player_id, total)


async def save_title(
    connection: Connection, when: ServerPeriod, player_id: int, points: int
) -> None:
    await put(connection, champions, {**when._asdict(), "player_id": player_id, "points": points})


async def hall_of_fame(connection: Connection, server_id: int, limit: int) -> list[Champion]:
    """Return a server's champions, the latest first."""
    one = champions.c
    query = sa.select(one.period, one.first_day, one.player_id, members.c.name, one.points)
    query = query.where(one.server_id == server_id, same_member(champions), ~is_excluded(champions))
    query = query.order_by(one.first_day.desc(), one.period, one.player_id).limit(limit)
    return [Champion(*row) for row in await connection.execute(query)]


async def drop_beaten_titles(connection: Connection, server_id: int) -> None:
    """Leave each title with whoever has the most points, after a champion is let back in."""
    rival = champions.alias()
    same = (rival.c[name] == champions.c[name] for name in ServerPeriod._fields)
    is_beaten = sa.exists().where(*same, rival.c.points > champions.c.points, ~is_excluded(rival))
    titles = champions.delete().filter_by(server_id=server_id).where(~is_excluded(champions))
    await connection.execute(titles.where(sa.or_(is_beaten, champions.c.points == 0)))


async def current_holders(connection: Connection, player_id: int | None = None) -> set[Holder]:
    query = sa.select(role_holders)
    rows = await connection.execute(query.filter_by(player_id=player_id) if player_id else query)
    return {Holder(*row) for row in rows}


async def expected_holders(
    connection: Connection, period: str, first_day: date, server_id: int | None = None
) -> set[Holder]:
    """Return that period's champions, in the servers that give them a role."""
    query = (
        sa.select(champions.c.player_id, servers.c.id, servers.c.champion_role)
        .filter_by(period=period, first_day=first_day)
        .join(servers, servers.c.id == champions.c.server_id)
        .join(members, same_member(champions))
        .where(servers.c.champion_role.is_not(None), ~is_excluded(champions))
    )
    rows = await connection.execute(query.where(servers.c.id == server_id) if server_id else query)
    return {Holder(*row) for row in rows}


async def set_holder(connection: Connection, holder: Holder, *, holds: bool) -> None:
    if holds:
        await put(connection, role_holders, holder._asdict())
    else:
        await connection.execute(role_holders.delete().filter_by(**holder._asdict()))


async def unsent_announcement(connection: Connection, when: ServerPeriod) -> int | None:
    """Return the id of the post that an earlier try at announcing this period stored, if any."""
    query = sa.select(announcements.c.post_id).filter_by(**when._asdict())
    query = query.where(posts.c.id == announcements.c.post_id, posts.c.message_id.is_(None))
    return (await connection.scalars(query)).first()


async def save_announcement(
    connection: Connection, post_id: int, when: ServerPeriod, mentions: list[Mention]
) -> None:
    """Replace whom a post names, leaving out anyone who has just erased their data."""
    await put(connection, announcements, {"post_id": post_id, **when._asdict()})
    stored = announced.delete().filter_by(post_id=post_id)
    await connection.execute(stored)
    rows = [dict(zip(_STORED, one, strict=False), post_id=post_id) for one in mentions]
    await connection.execute(announced.insert(), rows)
    present = sa.select(members.c.player_id).filter_by(server_id=when.server_id)
    await connection.execute(stored.where(announced.c.player_id.not_in(present)))


async def load_announcement(
    connection: Connection, post_id: int
) -> tuple[ServerPeriod, list[Mention]]:
    """Return what a post is about and whom it names, by division and then rank."""
    about = sa.select(*announcements.c[ServerPeriod._fields]).filter_by(post_id=post_id)
    when = ServerPeriod(*(await connection.execute(about)).one())
    query = sa.select(*announced.c[_STORED], members.c.name).where(
        announced.c.post_id == post_id,
        members.c.player_id == announced.c.player_id,
        members.c.server_id == when.server_id,
    )
    rows = await connection.execute(query.order_by(*announced.c["division", "rank", "player_id"]))
    return when, list(map(Mention._make, rows))

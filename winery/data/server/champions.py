"""Each server's final tables, the titles that they give, their announcements, and the role.

No title is stored. Each is read from its table, without the excluded, so that a title passes to the
next in line as soon as its holder is excluded or erased, and returns when they are let back in.
"""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.server.moderation import is_excluded, same_member
from winery.data.server.settings import Server
from winery.data.storage.database import Connection, put, put_once
from winery.data.tables import (
    announced,
    announcements,
    decided_periods,
    final_scores,
    members,
    posts,
    role_holders,
    servers,
)


class Honour(StrEnum):
    """What an announcement names a player for."""

    PODIUM = "podium"
    RISING_STAR = "rising star"
    DIVISION = "division"


class ServerPeriod(NamedTuple):
    """One week or month in one server."""

    server_id: int
    period: str
    first_day: date


class FinalScore(NamedTuple):
    """The row of a player who won a daily, in a period that has been decided."""

    player_id: int
    points: int
    handicap: int | None
    """What they had to beat to be the rising star, or None if they could not be."""


class Standing(NamedTuple):
    period: str
    first_day: date
    player_id: int
    name: str
    rank: int
    points: int
    handicap: int | None
    rise: int | None
    """For a rising star, the points by which they beat their handicap."""


class Holder(NamedTuple):
    player_id: int
    server_id: int
    role_id: int


class Mention(NamedTuple):
    """A player whom an announcement names, on its podium, as a rising star or for a division."""

    player_id: int
    honour: str
    rank: int
    score: int
    is_winner: bool
    division: int | None = None
    moves_up: bool = False
    rise: int | None = None
    """The points by which a rising star beat their earlier weeks, if they have any."""
    name: str = ""
    """It is not stored, but read from the server's members."""


_STORED = Mention._fields[:-1]


async def claim_decision(connection: Connection, when: ServerPeriod) -> bool:
    """Record the period as decided. It returns True to exactly one caller, in whichever process."""
    return await put_once(connection, decided_periods, **when._asdict())


async def undecided_servers(connection: Connection, period: str, first_day: date) -> list[Server]:
    """Return the servers that have yet to decide this period, and undo any later decision.

    One is made only if the clock is wrong now, or once was. That period is decided again when its
    time comes, and its table is kept until then.
    """
    later = decided_periods.delete().filter_by(period=period, old_score=False)
    await connection.execute(later.where(decided_periods.c.first_day > first_day))
    done = sa.select(decided_periods.c.server_id).filter_by(period=period, first_day=first_day)
    query = sa.select(servers).where(servers.c.id.not_in(done)).order_by(servers.c.id)
    return [Server(*row) for row in await connection.execute(query)]


async def open_to_rulings(
    connection: Connection, server_id: int, since: date
) -> list[ServerPeriod]:
    """Return the periods that began since that day and were decided by today's score."""
    query = sa.select(*decided_periods.c[ServerPeriod._fields])
    query = query.filter_by(server_id=server_id, old_score=False)
    rows = await connection.execute(query.where(decided_periods.c.first_day >= since))
    return list(map(ServerPeriod._make, rows))


async def replace_table(
    connection: Connection, when: ServerPeriod, scores: Sequence[FinalScore]
) -> None:
    await connection.execute(final_scores.delete().filter_by(**when._asdict()))
    await add_scores(connection, when, scores)


async def add_scores(
    connection: Connection, when: ServerPeriod, scores: Sequence[FinalScore]
) -> None:
    if rows := [when._asdict() | one._asdict() for one in scores]:
        await connection.execute(final_scores.insert(), rows)


async def change_points(
    connection: Connection, when: ServerPeriod, player_id: int, points: int
) -> bool:
    """Return False if the player is not in that table."""
    row = final_scores.update().filter_by(**when._asdict(), player_id=player_id)
    return (await connection.execute(row.values(points=points))).rowcount == 1


def _ranked(**which: object) -> sa.Subquery:
    """Select the rows of these tables that count, with each player's name and rank."""
    table = final_scores.c[ServerPeriod._fields]
    rank = sa.func.rank().over(partition_by=[*table], order_by=final_scores.c.points.desc())
    query = sa.select(final_scores, members.c.name, rank.label("rank"))
    query = query.where(*(final_scores.c[name] == value for name, value in which.items()))
    counts = same_member(final_scores), ~is_excluded(final_scores), final_scores.c.points > 0
    return query.where(*counts).subquery()


def _honoured(places: int, **which: object) -> sa.Select[*tuple[Any, ...]]:
    """Select the first places and the rising stars of one server's tables, the latest first."""
    row = _ranked(**which).c
    gain = sa.case(((row.rank > 1) & (row.points > row.handicap), row.points - row.handicap))
    most = sa.func.max(gain).over(partition_by=[row.period, row.first_day])
    rise = sa.case((gain == most, gain)).label("rise")
    one = sa.select(*row[Standing._fields[:-1]], rise).subquery().c
    query = sa.select(*one).where((one.rank <= places) | one.rise.is_not(None))
    return query.order_by(one.first_day.desc(), one.period, one.rank, one.player_id)


async def honours(connection: Connection, when: ServerPeriod, places: int) -> list[Standing]:
    """Return whoever is in a period's first places or is its rising star."""
    return list(map(Standing._make, await connection.execute(_honoured(places, **when._asdict()))))


async def hall_of_fame(connection: Connection, server_id: int, limit: int) -> list[Standing]:
    """Return a server's champions and rising stars, the latest first."""
    rows = await connection.execute(_honoured(1, server_id=server_id).limit(limit))
    return list(map(Standing._make, rows))


async def current_holders(connection: Connection, player_id: int | None = None) -> set[Holder]:
    query = sa.select(role_holders)
    rows = await connection.execute(query.filter_by(player_id=player_id) if player_id else query)
    return {Holder(*row) for row in rows}


async def expected_holders(
    connection: Connection, period: str, first_day: date, server_id: int | None = None
) -> set[Holder]:
    """Return that period's champions, in the servers that give them a role."""
    only = {"server_id": server_id} if server_id else {}
    one, role = _ranked(period=period, first_day=first_day, **only).c, servers.c.champion_role
    query = sa.select(one.player_id, one.server_id, role).where(servers.c.id == one.server_id)
    rows = await connection.execute(query.where(one.rank == 1, role.is_not(None)))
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

"""Voided results, excluded players, and the log of moderators' rulings."""

from collections.abc import Iterable
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.modes.daily import Result
from winery.data.storage.database import Connection, put, put_once
from winery.data.tables import exclusions, members, rulings, voided


class RulingKind(StrEnum):
    VOIDED = "voided"
    RESTORED = "restored"
    EXCLUDED = "excluded"
    LET_BACK_IN = "let-back-in"


class Ruling(NamedTuple):
    at: datetime
    moderator: str | None
    player: str | None
    what: RulingKind
    daily: str | None = None
    """With `day`, the daily whose result was voided or restored."""
    day: date | None = None


class Membership(NamedTuple):
    name: str
    since: date
    is_excluded: bool
    voided: set[tuple[str, date]]
    """The daily and day of each result that is void in this server."""

    def counted(self, results: Iterable[Result]) -> list[Result]:
        return [one for one in results if (one.daily, one.day) not in self.voided]


def same_member(table: sa.FromClause) -> sa.ColumnElement[bool]:
    """Return the condition that joins `members` to a table with a player and a server."""
    return sa.and_(*(key == table.c[key.name] for key in members.primary_key))


def is_excluded(table: sa.FromClause) -> sa.Exists:
    """Return the condition that a row's player is excluded from the row's server."""
    return sa.exists().where(*(key == table.c[key.name] for key in exclusions.c))


async def memberships(connection: Connection, player_id: int) -> dict[int, Membership]:
    """Return how a player stands in each of their servers, in the order of the servers' ids."""
    member = members.c.server_id, members.c.name, members.c.since, is_excluded(members)
    query = sa.select(*member, voided.c.daily, voided.c.day)
    query = query.outerjoin(voided, same_member(voided)).where(members.c.player_id == player_id)
    rows = await connection.execute(query.order_by(members.c.server_id))
    found: dict[int, Membership] = {}
    for server_id, name, since, excluded, daily, day in rows:
        found.setdefault(server_id, Membership(name, since or date.min, excluded, set()))
        if daily:
            found[server_id].voided.add((daily, day))
    return found


async def excluded_names(connection: Connection, server_id: int) -> list[str]:
    query = sa.select(members.c.name).where(members.c.server_id == server_id, is_excluded(members))
    return list(await connection.scalars(query.order_by(members.c.name)))


async def known_players(connection: Connection, server_id: int) -> list[tuple[int, str]]:
    """Return the id and name of everyone who has used the bot in a server, last seen first."""
    query = sa.select(*members.c["player_id", "name"]).filter_by(server_id=server_id)
    query = query.order_by(members.c.seen_on.desc().nulls_last(), *members.c["name", "player_id"])
    return [(id_, name) for id_, name in await connection.execute(query)]


async def apply(connection: Connection, what: RulingKind, **about: object) -> bool:
    """Make a ruling hold, and return whether that changed anything."""
    table = voided if what in (RulingKind.VOIDED, RulingKind.RESTORED) else exclusions
    if what in (RulingKind.VOIDED, RulingKind.EXCLUDED):
        return await put_once(connection, table, **about)
    return (await connection.execute(table.delete().filter_by(**about))).rowcount == 1


async def log_ruling(connection: Connection, **columns: object) -> None:
    await put(connection, rulings, columns)


async def latest_rulings(
    connection: Connection, server_id: int, player_id: int | None, limit: int
) -> list[Ruling]:
    def name_of(person: sa.Column[int]) -> sa.ScalarSelect[str]:
        name = sa.select(members.c.name).filter_by(player_id=person, server_id=server_id)
        return name.scalar_subquery()

    names = name_of(rulings.c.moderator_id), name_of(rulings.c.player_id)
    query = sa.select(rulings.c.at, *names, *rulings.c["what", "daily", "day"])
    query = query.where(rulings.c.server_id == server_id)
    if player_id:
        query = query.where(rulings.c.player_id == player_id)
    rows = await connection.execute(query.order_by(rulings.c.at.desc(), rulings.c.id).limit(limit))
    return [Ruling(at, by, player, RulingKind(what), *of) for at, by, player, what, *of in rows]

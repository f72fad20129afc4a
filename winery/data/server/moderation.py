"""Voided results, excluded players, and the log of moderators' rulings."""

from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put, upsert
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


async def voided_results(connection: Connection, player_id: int) -> set[tuple[int, str, date]]:
    """The server, daily and day of each."""
    query = sa.select(voided.c.server_id, voided.c.daily, voided.c.day).filter_by(
        player_id=player_id
    )
    return {(server, daily, day) for server, daily, day in await connection.execute(query)}


async def excluded_from(connection: Connection, player_id: int) -> set[int]:
    return set(
        await connection.scalars(sa.select(exclusions.c.server_id).filter_by(player_id=player_id))
    )


async def excluded_names(connection: Connection, server_id: int) -> list[str]:
    excluded = sa.exists().where(*(column == members.c[column.name] for column in exclusions.c))
    query = sa.select(members.c.name).where(members.c.server_id == server_id, excluded)
    return list(await connection.scalars(query.order_by(members.c.name)))


async def set_voided(
    connection: Connection, player_id: int, server_id: int, daily: str, day: date, *, on: bool
) -> None:
    await _set(
        connection, voided, on, player_id=player_id, server_id=server_id, daily=daily, day=day
    )


async def set_excluded(connection: Connection, player_id: int, server_id: int, *, on: bool) -> None:
    await _set(connection, exclusions, on, player_id=player_id, server_id=server_id)


async def log_ruling(
    connection: Connection, ruling_id: int, at: datetime, what: RulingKind, **fields: object
) -> None:
    await put(connection, rulings, {"id": ruling_id, "at": at, "what": what.value, **fields})


async def latest_rulings(
    connection: Connection, server_id: int, player_id: int | None, limit: int
) -> list[Ruling]:
    def name_of(person: sa.Column[int]) -> sa.ScalarSelect[str]:
        return (
            sa.select(members.c.name)
            .filter_by(player_id=person, server_id=server_id)
            .scalar_subquery()
        )

    names = name_of(rulings.c.moderator_id), name_of(rulings.c.player_id)
    query = sa.select(rulings.c.at, *names, *rulings.c["what", "daily", "day"])
    query = query.where(rulings.c.server_id == server_id)
    if player_id:
        query = query.where(rulings.c.player_id == player_id)
    rows = await connection.execute(query.order_by(rulings.c.at.desc(), rulings.c.id).limit(limit))
    return [
        Ruling(at, moderator, player, RulingKind(what), daily, day)
        for at, moderator, player, what, daily, day in rows
    ]


async def _set(connection: Connection, table: sa.Table, on: bool, **key: object) -> None:
    if on:
        await connection.execute(upsert(connection, table).values(key).on_conflict_do_nothing())
    else:
        await connection.execute(table.delete().filter_by(**key))

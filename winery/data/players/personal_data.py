"""Everything stored about one person, and the fingerprints that outlast its erasing.

A table with a `player_id` column is downloaded and erased without being named here.
"""

import asyncio
from datetime import date
from typing import Any

import sqlalchemy as sa

from winery.data import tables
from winery.data.storage.database import Connection, put_once
from winery.data.tables import fingerprints

OWNED = (
    tables.players.c.id,
    tables.games.c.owner_id,
    *(table.c.player_id for table in tables.metadata.sorted_tables if "player_id" in table.c),
)
"""For each table that holds personal data, the column with the id of the row's owner."""


async def everything_about(
    connection: Connection, player_id: int
) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for column in OWNED:
        rows = await connection.execute(sa.select(column.table).where(column == player_id))
        found[column.table.name] = await asyncio.to_thread(_as_dicts, rows)
    boards = sa.select(*tables.posts.c["id", "channel_id", "message_id"]).where(_boards(player_id))
    return found | {"board_messages": _as_dicts(await connection.execute(boards))}


def _boards(player_id: int) -> sa.ColumnElement[bool]:
    """Match the rows that say which message last showed each of the player's own games."""
    own = sa.select(tables.games.c.id).filter_by(owner_id=player_id)
    return sa.and_(tables.posts.c.kind == "board", tables.posts.c.id.in_(own))


def _as_dicts(rows: sa.Result[Any]) -> list[dict[str, Any]]:
    """Decode the rows. Thousands of games would hold up other players, outside a thread."""
    return [row._asdict() for row in rows]


async def erase_everything_about(connection: Connection, player_id: int, keep_sends: str) -> None:
    """Delete the player's rows, apart from the sends of the kind `keep_sends`."""
    await connection.execute(tables.posts.delete().where(_boards(player_id)))
    own_rulings = tables.rulings.update().filter_by(moderator_id=player_id)
    await connection.execute(own_rulings.values(moderator_id=0))
    for column in OWNED:
        theirs = column.table.delete().where(column == player_id)
        if column.table is tables.outbox:
            theirs = theirs.where(tables.outbox.c.kind != keep_sends)
        await connection.execute(theirs)


async def save_fingerprint(connection: Connection, day: date, digest: str) -> None:
    await put_once(connection, fingerprints, day=day, digest=digest)


async def fingerprint_exists(connection: Connection, day: date, digest: str) -> bool:
    return bool(await connection.scalar(sa.select(fingerprints).filter_by(day=day, digest=digest)))


async def delete_fingerprint(connection: Connection, day: date, digest: str) -> bool:
    delete = fingerprints.delete().filter_by(day=day, digest=digest)
    return (await connection.execute(delete)).rowcount == 1


async def forget_fingerprints(connection: Connection, before: date) -> None:
    await connection.execute(fingerprints.delete().where(fingerprints.c.day < before))

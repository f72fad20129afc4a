"""Everything stored about one person."""

import asyncio
from typing import Any

import sqlalchemy as sa

from winery.data import tables
from winery.data.storage.database import Connection

OWNED = (
    tables.players.c.id,
    tables.games.c.owner_id,
    *(table.c.player_id for table in tables.metadata.sorted_tables if "player_id" in table.c),
)
"""A row belongs to the person that this column of it names."""


async def everything_about(
    connection: Connection, player_id: int
) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for column in OWNED:
        rows = await connection.execute(sa.select(column.table).where(column == player_id))
        found[column.table.name] = await asyncio.to_thread(_as_dicts, rows)
    return found


def _as_dicts(rows: sa.Result[Any]) -> list[dict[str, Any]]:
    """Decoding thousands of games takes long enough to hold up other players."""
    return [row._asdict() for row in rows]


async def erase_everything_about(connection: Connection, player_id: int) -> None:
    judged = tables.rulings.update().filter_by(moderator_id=player_id)
    await connection.execute(judged.values(moderator_id=0))
    for column in OWNED:
        await connection.execute(column.table.delete().where(column == player_id))

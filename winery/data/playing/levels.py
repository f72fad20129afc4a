"""Each player's level in each game."""

from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import levels


class StoredLevel(NamedTuple):
    player_id: int
    rules: str
    level: int
    wins: int
    game_id: int
    """The last game dealt at a level. Any earlier one was counted when it ended or was left."""


async def load_level(connection: Connection, player_id: int, rules: str) -> StoredLevel | None:
    query = sa.select(levels).filter_by(player_id=player_id, rules=rules)
    row = (await connection.execute(query)).first()
    return StoredLevel(*row) if row else None


async def save_level(connection: Connection, level: StoredLevel) -> None:
    await put(connection, levels, level._asdict())

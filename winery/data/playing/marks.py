"""Keyed hashes that outlast a player's erased data. Each expires once its `day` has closed."""

from datetime import date

import sqlalchemy as sa

from winery.data.storage.database import Connection, upsert
from winery.data.tables import spent_attempts


async def save_mark(connection: Connection, day: date, mark: str) -> None:
    insert = upsert(connection, spent_attempts).values(day=day, mark=mark)
    await connection.execute(insert.on_conflict_do_nothing())


async def mark_exists(connection: Connection, day: date, mark: str) -> bool:
    query = sa.select(spent_attempts).filter_by(day=day, mark=mark)
    return (await connection.execute(query)).first() is not None


async def remove_mark(connection: Connection, day: date, mark: str) -> bool:
    return (
        await connection.execute(spent_attempts.delete().filter_by(day=day, mark=mark))
    ).rowcount == 1


async def forget_marks(connection: Connection, before: date) -> None:
    await connection.execute(spent_attempts.delete().where(spent_attempts.c.day < before))

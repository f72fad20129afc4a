"""Keys for things that must not be done twice, each kept until it expires."""

from datetime import UTC, datetime

from winery.data.storage.database import Connection, upsert
from winery.data.tables import done_once

NEVER = datetime(9000, 1, 1, tzinfo=UTC)


async def claim(connection: Connection, key: str, now: datetime, until: datetime) -> bool:
    """True for exactly one caller, in whichever process."""
    insert = upsert(connection, done_once).values(key=key, expires_at=until)
    taken = insert.on_conflict_do_update(
        index_elements=["key"], set_={"expires_at": until}, where=done_once.c.expires_at <= now
    )
    return await connection.scalar(taken.returning(done_once.c.key)) is not None


async def prolong(
    connection: Connection, prefix: str, expiring: tuple[datetime, datetime], until: datetime
) -> None:
    """The keys that begin with `prefix`, and expire between those two times."""
    keys = done_once.update().where(done_once.c.key.startswith(prefix))
    keys = keys.where(done_once.c.expires_at.between(*expiring))
    await connection.execute(keys.values(expires_at=until))


async def forget_expired(connection: Connection, now: datetime) -> None:
    await connection.execute(done_once.delete().where(done_once.c.expires_at <= now))

"""Copying every row of one database into another."""

from collections.abc import Callable

import sqlalchemy as sa

from winery.data.storage.database import Connection, Database
from winery.data.tables import metadata
from winery.engine.errors import Refusal

_BATCH = 2000


async def count_rows(connection: Connection) -> dict[str, int]:
    return {
        table.name: await connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0
        for table in metadata.sorted_tables
    }


async def copy_database(
    source: Database, target: Database, report: Callable[[int, int], None]
) -> dict[str, int]:
    """Copy in one transaction. `report` is called with the rows copied so far and the total."""
    async with source.write() as reading, target.write() as writing:
        if any((await count_rows(writing)).values()):
            raise Refusal("The target database already holds data; copy into an empty one.")
        expected, done = await count_rows(reading), 0
        for table in metadata.sorted_tables:
            keys = list(table.primary_key)
            batch = query = sa.select(table).order_by(*keys).limit(_BATCH)
            while rows := (await reading.execute(batch)).all():
                last = (sa.literal(rows[-1]._mapping[key], key.type) for key in keys)
                batch = query.where(sa.tuple_(*keys) > sa.tuple_(*last))
                await writing.execute(table.insert(), [row._asdict() for row in rows])
                report(done := done + len(rows), sum(expected.values()))
        if (copied := await count_rows(writing)) != expected:
            raise Refusal(f"Nothing was copied, as the counts differ: {expected} and {copied}.")
        return copied

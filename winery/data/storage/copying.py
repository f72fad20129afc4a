"""Copying every row of one database into another."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa

from winery.data.storage.database import Connection, Database
from winery.data.storage.migrate import create, is_outdated, migrate, revision_of, stored_schema
from winery.data.tables import metadata
from winery.engine.errors import Refusal

_BATCH = 2000


async def _count_rows(connection: Connection, tables: Sequence[sa.Table]) -> dict[str, int]:
    count = sa.select(sa.func.count())
    return {table.name: await connection.scalar(count.select_from(table)) or 0 for table in tables}


async def copy_database(
    source: Database, target: Database, report: Callable[[int, int], None]
) -> dict[str, int]:
    """Copy in one transaction. `report` is called with the rows copied so far and the total.

    The source is only read. If it is from an earlier release, it is the copy that is migrated.
    """
    tables = metadata.sorted_tables
    async with source.write() as reading, target.write() as writing:
        if any((await _count_rows(writing, tables)).values()):
            raise Refusal("The target database already holds data; copy into an empty one.")
        if not (revision := await reading.run_sync(revision_of)):
            raise Refusal("The source database has none of Winery's tables.")
        if is_outdated(revision):
            schema = await reading.run_sync(stored_schema)
            await writing.run_sync(metadata.drop_all)
            await writing.run_sync(create, schema, revision)
            tables = schema.sorted_tables
        expected, done = await _count_rows(reading, tables), 0
        for table in tables:
            keys = list(table.primary_key)
            batch = query = sa.select(table).order_by(*keys).limit(_BATCH)
            while rows := (await reading.execute(batch)).all():
                last = (sa.literal(rows[-1]._mapping[key], key.type) for key in keys)
                batch = query.where(sa.tuple_(*keys) > sa.tuple_(*last))
                await writing.execute(table.insert(), [row._asdict() for row in rows])
                report(done := done + len(rows), sum(expected.values()))
        if (copied := await _count_rows(writing, tables)) != expected:
            raise Refusal(f"Nothing was copied, as the counts differ: {expected} and {copied}.")
        await writing.run_sync(migrate)
        return copied

"""Opening the database, and the two ways to use it: read, or write in a transaction."""

import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from winery.data.migrate import migrate
from winery.engine.errors import Refusal

Connection = AsyncConnection


@dataclass(frozen=True)
class Database:
    _readers: AsyncEngine
    _writer: AsyncEngine

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        async with self._readers.connect() as connection:
            yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """One transaction, on disk by the time the block is left."""
        async with self._writer.begin() as connection:
            yield connection


def upsert(connection: Connection, table: sa.Table) -> sqlite.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table)


async def put(
    connection: Connection, table: sa.Table, values: Mapping[str, object], **if_new: object
) -> None:
    """Set these columns of the row that their key names, making it if need be."""
    insert = upsert(connection, table).values({**if_new, **values})
    keys = list(table.primary_key)
    await connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=dict(values)))


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """Open, create or migrate the database at `sqlite:///path`."""
    if not url.startswith("sqlite:///") or url.endswith(("///", ":memory:")):
        raise Refusal("DATABASE_URL must look like sqlite:///path/to/winery.db.")
    path = Path(url.removeprefix("sqlite:///"))
    # SQLite has one writer at a time. Queueing for one connection is fair and never times out
    # with "database is locked", as racing for the file's lock would.
    database = Database(_sqlite(path, connections=4), _sqlite(path, connections=1))
    sa.event.listen(database._writer.sync_engine, "begin", _begin_immediately)
    try:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            async with database.write() as connection:
                await connection.run_sync(migrate)
        except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
            cause = getattr(error, "orig", None) or getattr(error, "strerror", error)
            raise Refusal(f"The database at {path} cannot be opened: {cause}.") from error
        yield database
    finally:
        await database._readers.dispose()
        await database._writer.dispose()


def _sqlite(path: Path, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(path)),
        connect_args={"isolation_level": None, "timeout": 10},
        pool_size=connections,
        max_overflow=0,
        pool_reset_on_return=None,
        hide_parameters=True,
    )
    sa.event.listen(engine.sync_engine, "connect", _configure)
    return engine


def _configure(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode = WAL")
    cursor.execute("PRAGMA synchronous = FULL")  # A move that was shown survives a power cut.
    cursor.close()


def _begin_immediately(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE")

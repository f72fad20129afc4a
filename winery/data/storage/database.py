"""Opening the database, and the two ways to use it: read, or write in a transaction."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from winery.data.storage.backup import back_up_if_outdated
from winery.data.storage.batches import Batches
from winery.data.storage.connecting import FAILURES, cause_of, is_our_fault, make_engines
from winery.data.storage.migrate import migrate
from winery.data.storage.readers import Readers
from winery.data.storage.sqlite_driver import QUICK
from winery.data.storage.urls import sqlite_path, without_password
from winery.engine.errors import Refusal

Connection = AsyncConnection


class NotSaved(Exception):
    """The database did not take a write: a full disk, say, or a lost connection."""


class CutOff(NotSaved):
    """The server hung up in the middle. If that was during a commit, the commit may stand."""


@dataclass(frozen=True)
class Database:
    _readers: AsyncEngine | Readers
    _writer: AsyncEngine | Batches

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        try:
            async with self._readers.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            if error.connection_invalidated:
                raise CutOff(cause_of(error)) from error
            raise

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """One transaction, on disk by the time the block is left."""
        try:
            async with self._writer.begin() as connection:
                yield connection
        except FAILURES as error:
            if is_our_fault(error):
                raise
            cut_off = isinstance(error, sa.exc.DBAPIError) and error.connection_invalidated
            raise (CutOff if cut_off else NotSaved)(cause_of(error)) from error


def upsert(connection: Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return _insert(connection.dialect.name, table)


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


async def put(
    connection: Connection, table: sa.Table, values: Mapping[str, object], **if_new: object
) -> None:
    """Set these columns of the row that their key names, making it if need be."""
    await connection.execute(
        _put(connection.dialect.name, table, tuple(values)), {**if_new, **values}
    )


@cache
def _put(dialect: str, table: sa.Table, columns: tuple[str, ...]) -> sa.Executable:
    insert = _insert(dialect, table).prefix_with(QUICK)
    changes = {column: insert.excluded[column] for column in columns}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Database]:
    """The database as it is, whatever its schema."""
    readers, writer = make_engines(url)
    try:
        yield Database(readers, writer)
    finally:
        await readers.dispose()
        await writer.dispose()


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """Open the database, creating or migrating it if need be."""
    async with connect(url) as database:
        try:
            if path := sqlite_path(url):
                path.parent.mkdir(parents=True, exist_ok=True)
                await asyncio.to_thread(back_up_if_outdated, path)
            async with database.write() as connection:
                await connection.run_sync(migrate)
        except (NotSaved, *FAILURES) as error:
            raise unusable(url, error) from error
        yield database


def unusable(url: str, error: Exception) -> Refusal:
    where = sqlite_path(url) or without_password(url)
    return Refusal(f"The database at {where} cannot be opened: {cause_of(error)}.")

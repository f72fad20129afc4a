"""Opening the database or checking that it would open, and reading and writing it."""

import asyncio
import logging
import os
import shutil
import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from winery.data.storage import connecting, sqlite_files
from winery.data.storage.backup import backup_to_restore, prepare, require_sound
from winery.data.storage.backup_folder import backups_of, how_to_restore, timed_name
from winery.data.storage.connecting import FAILURES, cannot_open, cause_of, place_of, sqlite_path
from winery.data.storage.migrate import checked_revision, is_outdated, migrate, revision_of
from winery.data.storage.sqlite_driver import RUN_INLINE, Batches, Readers
from winery.engine.errors import Refusal

log = logging.getLogger(__name__)

Connection = AsyncConnection
_Insert = sqlite.Insert | postgresql.Insert
INSERTS: dict[str, type[_Insert]] = {"sqlite": sqlite.Insert, "postgresql": postgresql.Insert}
_MIN_FREE_BYTES = 100 * 2**20
_WRITERS_LOCK = 0x57524954
_WRITE_ALONE = sa.text(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
_WRITE_WITH_OTHERS = sa.text(f"SELECT pg_advisory_xact_lock_shared({_WRITERS_LOCK})")


class NotSaved(Exception):
    """A write failed because of the storage, such as a full disk or a lost connection."""


class ConnectionLost(NotSaved):
    """The connection was lost. If that happened during a commit, the commit may have succeeded."""


@dataclass(frozen=True)
class Database:
    url: str = field(repr=False)
    _readers: AsyncEngine | Readers
    _writer: AsyncEngine | Batches

    @property
    def rows_changed(self) -> int:
        """How many rows have been written since it was opened. Only SQLite's are counted."""
        return self._writer.rows_changed if isinstance(self._writer, Batches) else 0

    @property
    def was_deleted(self) -> bool:
        """Whether it is a SQLite file that is no longer on the disk."""
        return bool((path := sqlite_path(self.url)) and not path.exists())

    async def is_reachable(self) -> bool:
        """Whether it answers a query within two seconds."""
        try:
            async with asyncio.timeout(2), self.read() as connection:
                return bool(await connection.scalar(sa.select(1)))
        except FAILURES:
            return False

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """Give a connection outside any transaction, so each query sees the latest commit."""
        try:
            async with self._readers.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            if error.connection_invalidated:
                raise ConnectionLost(cause_of(error)) from error
            raise

    @asynccontextmanager
    async def write(self, *, alone: bool = False) -> AsyncIterator[Connection]:
        """Run the block as one transaction, which is on disk by the time the block is left.

        With `alone`, no other write overlaps it. On SQLite none ever does.
        """
        try:
            async with self._writer.begin() as connection:
                if connection.dialect.name == "postgresql":
                    await connection.execute(_WRITE_ALONE if alone else _WRITE_WITH_OTHERS)
                yield connection
        except FAILURES as error:
            if connecting.is_programming_error(error):
                raise
            cut_off = isinstance(error, sa.exc.DBAPIError) and error.connection_invalidated
            raise (ConnectionLost if cut_off else NotSaved)(cause_of(error)) from error


def upsert(connection: Connection, table: sa.Table) -> _Insert:
    """Return an INSERT for the connection's dialect, which has the `on_conflict_…` methods."""
    return INSERTS[connection.dialect.name](table)


async def put(
    connection: Connection, table: sa.Table, values: Mapping[str, object], **if_new: object
) -> None:
    """Update the row whose primary key is in `values`, or insert it with `if_new` added."""
    statement = _put_statement(connection.dialect.name, table, tuple(values))
    await connection.execute(statement, {**if_new, **values})


async def put_once(connection: Connection, table: sa.Table, **values: object) -> bool:
    """Insert a row unless its key is taken. Of all callers and processes, only one gets True."""
    insert = upsert(connection, table).values(values).on_conflict_do_nothing()
    return (await connection.execute(insert)).rowcount == 1


@cache
def _put_statement(dialect: str, table: sa.Table, columns: tuple[str, ...]) -> sa.Executable:
    insert = INSERTS[dialect](table).prefix_with(RUN_INLINE)
    changes = {column: insert.excluded[column] for column in columns}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


@asynccontextmanager
async def connect(url: str, *, read_only: bool = False) -> AsyncIterator[Database]:
    """Connect to the database without checking or migrating its schema."""
    readers, writer = connecting.make_engines(url, read_only=read_only)
    try:
        yield Database(url, readers, writer)
    finally:
        await readers.dispose()
        await writer.dispose()


@asynccontextmanager
async def open_unchanged(url: str) -> AsyncIterator[Database]:
    """Open a database that must be left as it is, whichever release wrote it."""
    async with connect(url, read_only=True) as database:
        try:
            async with database.read() as connection:
                await connection.run_sync(revision_of)
        except FAILURES as error:
            raise cannot_open(url, error) from error
        yield database


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """Open the database, creating, restoring or migrating it if need be.

    A SQLite file can be open in this way only once at a time.
    """
    async with AsyncExitStack() as lock, connect(url) as database:
        try:
            if path := sqlite_path(url):
                lock.enter_context(sqlite_files.locked(path))
                await asyncio.to_thread(prepare, path)
            async with database.write() as connection:
                await connection.run_sync(migrate)
        except (NotSaved, *FAILURES) as error:
            raise cannot_open(url, error) from error
        try:
            yield database
        finally:
            if database.was_deleted and path:
                await _back_up_deleted(database, path)


async def _back_up_deleted(database: Database, path: Path) -> None:
    """Copy a database whose file was deleted while in use. Its open connections still read it."""
    target = backups_of(path) / f"{timed_name(path)}-deleted.db"
    with sqlite_files.written_whole(target) as partial:
        async with database.read() as connection:
            source = (await connection.get_raw_connection()).driver_connection
            assert source
            with closing(sqlite3.connect(partial, check_same_thread=False)) as copy:
                await source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
    log.error("The database at %s was deleted while in use. %s", path, how_to_restore(path))


async def inspect_database(url: str) -> str:
    """Describe the database's state, or raise a `Refusal` that says how to make it usable."""
    try:
        if path := sqlite_path(url):
            connecting.require_recent_sqlite()
            if backup := backup_to_restore(path):
                return f"{path} will be restored from {backup} at the next start."
            revision = await asyncio.to_thread(_inspect_file, path)
        else:
            async with connect(url) as database, database.read() as connection:
                revision = await connection.run_sync(_inspect_server)
    except FAILURES as error:
        advice = "Check DATABASE_URL, or restore a backup."
        raise Refusal(f"{cannot_open(url, error)} {advice}") from error
    state = "is up to date"
    if is_outdated(revision):
        state = f"will be {'migrated' if revision else 'created'} at the next start"
    return f"{place_of(url)} {state}."


def _inspect_file(path: Path) -> str | None:
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise Refusal(
            f"{path} cannot be written; give this user its folder, or change DATABASE_URL."
        )
    if shutil.disk_usage(folder).free < _MIN_FREE_BYTES:
        raise Refusal(f"The disk under {path} is nearly full; free some space.")
    require_sound(path)
    if not sqlite_files.size_of(path):
        return None
    with sqlite_files.read_only_connection(path) as connection:
        return checked_revision(connection)


def _inspect_server(connection: sa.Connection) -> str | None:
    if connection.scalar(sa.select(sa.func.current_setting("transaction_read_only"))) == "on":
        raise Refusal("The database is read-only; name the primary server in DATABASE_URL.")
    return checked_revision(connection)

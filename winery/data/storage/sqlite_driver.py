"""SQLite's connections: readers that stay open, and one writer whose waiting users share a commit.

Plain aiosqlite calls its thread four times for a statement: to make the cursor, execute, fetch and
close. `Driver` overrides its private `_execute` to call it once at most. Without that a tap takes
1.3 times the CPU time, and the bot answers 0.7 times the taps a second (`python -m benchmarks.load
driver`).
"""

import asyncio
import sqlite3
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import aiosqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

_LOCK_TIMEOUT = 10
"""Seconds to wait while another process has the file locked."""
_QUEUE_TIMEOUT = 30
"""Seconds that a writer waits in the queue, in case another process keeps the file locked."""
RUN_INLINE = "/* quick */"
"""A prefix for a statement that finds its rows by key, to run it on the event loop and not in the
thread. It never waits for a lock: in WAL mode a reader needs none, and a writer already has it."""


class _Cursor(sqlite3.Cursor):
    """Fetches all its rows in `execute`, so that `fetchall` cannot block the event loop."""

    _rows: list[Any]

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        super().execute(sql, parameters)
        self._rows = super().fetchall()
        return self

    def fetchall(self) -> list[Any]:
        return self._rows


class _Connection(sqlite3.Connection):
    def cursor(self, *_: Any, **__: Any) -> Any:
        return super().cursor(_Cursor)


class Driver(aiosqlite.Connection):
    _was_cancelled = False
    """A cancelled call goes on running in the thread, and closing its cursor from the event loop
    would crash the interpreter. So every later call queues behind it."""

    def run_now(self, *statements: str) -> None:
        """Execute on the event loop. The statements must not wait for a lock or sync to disk."""
        for statement in statements:
            self._conn.execute(statement)

    async def _execute(self, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        name, on_cursor = call.__name__, isinstance(getattr(call, "__self__", None), _Cursor)
        if not self._was_cancelled and (
            name == "cursor"
            or (on_cursor and name in ("fetchall", "close"))
            or (on_cursor and name == "execute" and RUN_INLINE in args[0])
            or (name == "rollback" and not self.in_transaction)
        ):
            return call(*args, **kwargs)
        try:
            return await super()._execute(call, *args, **kwargs)  # type: ignore[no-untyped-call]
        except asyncio.CancelledError:
            self._was_cancelled = True
            raise


async def connect(path: Path, *, writes: bool) -> aiosqlite.Connection:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(
            path,
            timeout=_LOCK_TIMEOUT,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        connection.executescript(
            "PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = FULL;"  # A move that was shown survives a power cut.
            "PRAGMA fullfsync = ON;"  # On macOS a plain sync stops at the drive's cache.
            "PRAGMA secure_delete = FAST;"  # Deleted data is overwritten with zeros.
            "PRAGMA journal_size_limit = 8000000;"  # The log shrinks again after a migration.
            f"PRAGMA query_only = {not writes};"
        )
        return connection

    return await Driver(open_file, iter_chunk_size=64)


@dataclass
class _Batch:
    connection: AsyncConnection
    driver: Driver
    changes_before: int
    finished: asyncio.Task[None] = field(init=False)
    failure: Exception | None = None


class Batches:
    """Offers the `begin` and `dispose` of an `AsyncEngine`, and batches its transactions.

    Writers queue for one connection, so none sees "database is locked". Each runs in a savepoint,
    so it succeeds or fails as a whole. The commit joins the back of the same queue, and no writer
    returns before it is on disk.
    """

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._lock = asyncio.Lock()
        self._current: _Batch | None = None
        self.rows_changed = 0

    @asynccontextmanager
    async def begin(self) -> AsyncIterator[AsyncConnection]:
        async with asyncio.timeout(_QUEUE_TIMEOUT):
            await self._lock.acquire()
        batch = None
        try:
            batch = self._current = self._current or await self._start()
            batch.driver.run_now("SAVEPOINT writer")
            yield batch.connection
            batch.driver.run_now("RELEASE writer")
        except BaseException as error:
            if batch:
                await self._roll_back_writer(batch, error)
            raise
        finally:
            self._lock.release()
            # A writer that raised also waits: its error may depend on rows not yet committed.
            if batch:
                await asyncio.shield(batch.finished)
                if batch.failure and not isinstance(sys.exception(), asyncio.CancelledError):
                    raise batch.failure

    async def dispose(self) -> None:
        async with self._lock:
            if self._current:
                await self._commit(self._current)
            await self._engine.dispose()

    async def _start(self) -> _Batch:
        connection = await self._engine.connect()
        try:
            # Locking the file now stops other processes from changing what a writer has read.
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        except BaseException:
            await connection.close()
            raise
        assert connection.sync_connection
        driver = connection.sync_connection.connection.driver_connection
        assert isinstance(driver, Driver)
        batch = _Batch(connection, driver, driver.total_changes)
        batch.finished = asyncio.create_task(self._queue_commit(batch))
        return batch

    async def _roll_back_writer(self, batch: _Batch, cause: BaseException) -> None:
        """Undo one writer. After a full disk or a cancelled statement, the whole batch is lost."""
        if not batch.connection.invalidated:
            with suppress(sqlite3.Error):
                batch.driver.run_now("ROLLBACK TO writer", "RELEASE writer")
                return
        self._current = None
        batch.failure = cause if isinstance(cause, DBAPIError) else OSError("a write was cut short")
        await batch.connection.close()

    async def _queue_commit(self, batch: _Batch) -> None:
        async with self._lock:
            if self._current is batch:
                await self._commit(batch)

    async def _commit(self, batch: _Batch) -> None:
        self._current = None
        async with aclosing(batch.connection):
            try:
                changes = batch.driver.total_changes - batch.changes_before
                await batch.connection.commit()
                self.rows_changed += changes
            except Exception as error:
                batch.failure = error
                await batch.connection.invalidate()  # It may still hold the file's lock.


class Readers:
    """Offers the `connect` and `dispose` of an `AsyncEngine`, for reads outside a transaction.

    It keeps one connection checked out, as going through the pool slows every move.
    """

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._idle: AsyncConnection | None = None
        self._disposed = False

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[AsyncConnection]:
        idle, self._idle = self._idle, None
        connection = idle or await self._engine.connect()
        try:
            yield connection
        finally:
            if self._idle or self._disposed or connection.invalidated:
                await connection.close()
            else:
                self._idle = connection

    async def dispose(self) -> None:
        self._disposed = True
        idle, self._idle = self._idle, None
        if idle:
            await idle.close()
        await self._engine.dispose()

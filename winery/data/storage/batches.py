"""SQLite's connections: readers that stay open, and one writer whose waiting users share a commit.

Writers queue for one connection, so none of them ever sees "database is locked". Each runs in a
savepoint, so it succeeds or fails as a whole. The commit joins the back of the same queue.

One is kept checked out, as using the pool slows every move.
"""

import asyncio
import sqlite3
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from winery.data.storage.sqlite_driver import Driver

_QUEUE_TIMEOUT = 30
"""Seconds that a writer waits in the queue, in case another process keeps the file locked."""


@dataclass
class _Batch:
    connection: AsyncConnection
    driver: Driver
    changes_before: int
    finished: asyncio.Task[None] = field(init=False)
    failure: Exception | None = None


class Batches:
    """Offers the `begin` and `dispose` of an `AsyncEngine`, and batches its transactions."""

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
    """Offers the `connect` and `dispose` of an `AsyncEngine`, for reads outside a transaction."""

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

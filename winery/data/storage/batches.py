"""SQLite's one writer, shared out so that everyone waiting is saved by one sync to disk.

Writers take turns on one connection, which is fair and never ends in "database is locked". Each
turn is a savepoint, so it is still all or nothing, and the commit queues behind those waiting.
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

_PATIENCE = 30
"""Seconds in the queue, should another process keep the file locked."""


@dataclass
class _Batch:
    connection: AsyncConnection
    driver: Driver
    ended: asyncio.Task[None] = field(init=False)
    failure: Exception | None = None


class Batches:
    """Stands in for an engine that is used for writing."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._turn = asyncio.Lock()
        self._open: _Batch | None = None

    @asynccontextmanager
    async def begin(self) -> AsyncIterator[AsyncConnection]:
        async with asyncio.timeout(_PATIENCE):
            await self._turn.acquire()
        batch = None
        try:
            batch = self._open = self._open or await self._start()
            batch.driver.run_now("SAVEPOINT turn")
            yield batch.connection
            batch.driver.run_now("RELEASE turn")
        except BaseException as error:
            if batch:
                await self._take_back(batch, error)
            raise
        finally:
            self._turn.release()
            # Even a refusal waits for the commit, since it may rest on what an earlier turn wrote.
            if batch:
                await asyncio.shield(batch.ended)
                if batch.failure and not isinstance(sys.exception(), asyncio.CancelledError):
                    raise batch.failure

    async def dispose(self) -> None:
        async with self._turn:
            if self._open:
                await self._commit(self._open)
            await self._engine.dispose()

    async def _start(self) -> _Batch:
        connection = await self._engine.connect()
        try:
            # The file's lock is taken at once, so that what a writer reads stays true.
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        except BaseException:
            await connection.close()
            raise
        assert connection.sync_connection
        driver = connection.sync_connection.connection.driver_connection
        assert isinstance(driver, Driver)
        batch = _Batch(connection, driver)
        batch.ended = asyncio.create_task(self._commit_in_turn(batch))
        return batch

    async def _take_back(self, batch: _Batch, cause: BaseException) -> None:
        """A full disk or a cancelled statement takes the whole batch with it."""
        if not batch.connection.invalidated:
            with suppress(sqlite3.Error):
                batch.driver.run_now("ROLLBACK TO turn", "RELEASE turn")
                return
        self._open = None
        batch.failure = cause if isinstance(cause, DBAPIError) else OSError("a write was cut short")
        await batch.connection.close()

    async def _commit_in_turn(self, batch: _Batch) -> None:
        async with self._turn:
            if self._open is batch:
                await self._commit(batch)

    async def _commit(self, batch: _Batch) -> None:
        self._open = None
        async with aclosing(batch.connection):
            try:
                await batch.connection.commit()
            except Exception as error:
                batch.failure = error
                await batch.connection.invalidate()  # It may still hold the file's lock.

"""SQLite's one writer, shared out so that everyone waiting is saved by one sync to disk.

Writers take turns on one connection, which is fair and never ends in "database is locked". Each
turn is a savepoint, so it is still all or nothing, and the commit queues behind those waiting.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from winery.data.sqlite_driver import Driver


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
        batch = None
        try:
            async with self._turn:
                batch = self._open = self._open or await self._start()
                try:
                    batch.driver.run_now("SAVEPOINT turn")
                    yield batch.connection
                    batch.driver.run_now("RELEASE turn")
                except BaseException:
                    await self._take_back(batch)
                    raise
        finally:
            # Even a refusal waits, since it may rest on what an earlier turn wrote.
            if batch:
                await asyncio.shield(batch.ended)
        if batch.failure:
            raise batch.failure

    async def dispose(self) -> None:
        async with self._turn:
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

    async def _take_back(self, batch: _Batch) -> None:
        """A full disk or a cancelled statement takes the whole batch with it."""
        try:
            if batch.connection.invalidated:
                raise sqlite3.OperationalError("a write beside it was interrupted")
            batch.driver.run_now("ROLLBACK TO turn", "RELEASE turn")
        except sqlite3.Error as error:
            self._open, batch.failure = None, error
            await batch.connection.close()

    async def _commit_in_turn(self, batch: _Batch) -> None:
        async with self._turn:
            if self._open is batch:
                self._open = None
                try:
                    async with aclosing(batch.connection):
                        await batch.connection.commit()
                except Exception as error:
                    batch.failure = error

"""SQLite's read connections. One is kept checked out, as using the pool slows every move."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine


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

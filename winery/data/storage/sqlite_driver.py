"""An aiosqlite connection that calls into its worker thread at most once for each statement.

Plain aiosqlite calls four times: to make the cursor, execute, fetch the rows and close. Each call
waits for a pass of the event loop, and with a single writer those waits limit the moves per second.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import aiosqlite

_LOCK_TIMEOUT = 10
"""Seconds to wait while another process has the file locked."""
RUN_INLINE = "/* quick */"
"""Marks a statement that finds its rows by key, which is run directly on the event loop because
that is much quicker than calling the thread. It never has to wait for a lock: in WAL mode a reader
needs none, and a writer already holds the write lock."""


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

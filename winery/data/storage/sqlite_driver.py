"""aiosqlite, with at most one trip to its thread for each statement.

Left alone it makes four: for the cursor, the statement, its rows and closing. Each trip waits a
turn of the event loop, and with one writer those waits were what limited taps a second.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import aiosqlite

QUICK = "/* quick */"
"""Marks a statement that finds its rows by key. It takes microseconds, far less than the trip, so
it runs on the event loop. It cannot wait for a lock: in WAL mode a reader needs none, and a writer
has taken its own already."""


class _Cursor(sqlite3.Cursor):
    """Reads all its rows as it executes, so nothing later can block."""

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
    def run_now(self, *statements: str) -> None:
        """On the event loop, for statements that neither wait nor sync."""
        for statement in statements:
            self._conn.execute(statement)

    async def _execute(self, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        name, on_cursor = call.__name__, isinstance(getattr(call, "__self__", None), _Cursor)
        if (
            name == "cursor"
            or (on_cursor and name in ("fetchall", "close"))
            or (on_cursor and name == "execute" and QUICK in args[0])
            or (name == "rollback" and not self.in_transaction)
        ):
            return call(*args, **kwargs)
        return await super()._execute(call, *args, **kwargs)  # type: ignore[no-untyped-call]


async def connect(path: Path, *, writes: bool) -> aiosqlite.Connection:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(
            path,
            timeout=10,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        connection.executescript(
            "PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = FULL;"  # A move that was shown survives a power cut.
            "PRAGMA fullfsync = ON;"  # On macOS a plain sync stops at the drive's cache.
            "PRAGMA secure_delete = FAST;"  # What is erased does not linger in its page.
            f"PRAGMA query_only = {not writes};"
        )
        return connection

    return await Driver(open_file, iter_chunk_size=64)

"""aiosqlite, with at most one trip to its thread for each statement.

Left alone it makes four: for the cursor, the statement, its rows and closing. Each trip waits a
turn of the event loop, and with one writer those waits were what limited taps a second.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import aiosqlite

QUICK = "/* quick */"
"""Marks a statement that finds its rows by key. It takes microseconds, far less than the trip, so
it runs on the event loop unless another process holds the lock. Commits never do."""
_PATIENCE = 10


class _Locked(Exception):
    pass


class _Cursor(sqlite3.Cursor):
    """Reads all its rows as it executes, so nothing later can block."""

    connection: "_Connection"
    _rows: list[Any]

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        self.connection.begin()
        super().execute(sql, parameters)
        self._rows = super().fetchall()
        return self

    def execute_without_waiting(self, sql: str, parameters: Any) -> Self:
        plain = sqlite3.Cursor(self.connection)
        plain.execute("PRAGMA busy_timeout = 0")
        try:
            return self.execute(sql, parameters)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise _Locked from error
            raise
        finally:
            plain.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000}")

    def executemany(self, sql: str, parameters: Any, /) -> Self:
        self.connection.begin()
        return super().executemany(sql, parameters)

    def fetchall(self) -> list[Any]:
        return self._rows


class _Connection(sqlite3.Connection):
    writes = False

    def cursor(self, *_: Any, **__: Any) -> Any:
        return super().cursor(_Cursor)

    def begin(self) -> None:
        """A writer takes the file's lock at once, so that what it reads stays true."""
        if self.writes and not self.in_transaction:
            sqlite3.Cursor(self).execute("BEGIN IMMEDIATE")


class _Driver(aiosqlite.Connection):
    async def _execute(self, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        name, owner = call.__name__, getattr(call, "__self__", None)
        if (
            name == "cursor"
            or (isinstance(owner, _Cursor) and name in ("fetchall", "close"))
            or (name == "rollback" and not self.in_transaction)
        ):
            return call(*args, **kwargs)
        if name == "execute" and QUICK in args[0] and isinstance(owner, _Cursor):
            with suppress(_Locked):
                return owner.execute_without_waiting(*args)
        return await super()._execute(call, *args, **kwargs)  # type: ignore[no-untyped-call]


async def connect(path: Path, *, writes: bool) -> aiosqlite.Connection:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(
            path,
            timeout=_PATIENCE,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        connection.executescript(
            "PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = FULL;"  # A move that was shown survives a power cut.
            "PRAGMA secure_delete = FAST;"  # What is erased does not linger in its page.
            f"PRAGMA query_only = {not writes};"
        )
        connection.writes = writes
        return connection

    return await _Driver(open_file, iter_chunk_size=64)

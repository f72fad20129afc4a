"""From a database's URL to SQLAlchemy's engines, and what their errors mean."""

import os
import re
import sqlite3
from functools import partial
from pathlib import Path

import aiosqlite
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from winery.data.storage import sqlite_driver
from winery.data.storage.sqlite_driver import Batches, Readers
from winery.engine.errors import Refusal

FAILURES = (OSError, sqlite3.Error, sa.exc.DBAPIError, sa.exc.TimeoutError)
"""Whatever using a database can raise."""

_SCHEME = re.compile(r"sqlite(?:\+\w+)?:///(?P<path>.+)|postgres(?:ql)?(?:\+\w+)?://", re.DOTALL)
"""A driver's name in the scheme, as SQLAlchemy's users write it, is ignored."""


class CannotOpen(Refusal):
    """A failure that may pass, as when a server is still starting or another bot is stopping."""


def sqlite_path(url: str) -> Path | None:
    """Return the SQLite file's path, or None for PostgreSQL. Raises `Refusal` for a bad URL.

    The path is taken as written. `sqlalchemy.make_url` would decode a `%20` in a folder's name,
    and so start an empty database somewhere else.
    """
    if not (found := _SCHEME.match(url)) or url.endswith(("////", ":memory:")):
        raise Refusal(
            "A database's URL must look like sqlite:///path/to/winery.db "
            "or postgresql://user:password@host/name."
        )
    if found["path"] is None:
        return None
    path = Path(os.path.expanduser(found["path"]))  # noqa: PTH111 - pathlib's can raise.
    if re.search(r"\?|\$\{|(^|[/\\])\$\w", str(path)) and not path.is_file():
        raise Refusal("A SQLite path cannot hold ?options, or a $variable that is not set.")
    return path


def place_of(url: str) -> str:
    """Return where the database is, for a message: its file, or its URL without the password."""
    if path := sqlite_path(url):
        return str(path)
    return re.sub(r"(://[^/:]*:).*@|(password=)[^&]*", lambda m: f"{m[1]}…@" if m[1] else m[2], url)


def cause_of(error: Exception) -> str:
    """Return the driver's or the system's own words for an error, on one line."""
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return (str(cause) or type(cause).__name__).splitlines()[0].rstrip(".")


def cannot_open(url: str, error: Exception) -> CannotOpen:
    return CannotOpen(f"The database at {place_of(url)} cannot be opened: {cause_of(error)}.")


def is_programming_error(error: Exception) -> bool:
    """Whether the statement or its values were wrong, rather than the storage failing."""
    cause = getattr(error, "orig", error)
    if state := getattr(cause, "sqlstate", None):
        # These classes mean bad data, a broken constraint and bad SQL. 42501 is a lack of rights.
        return state[:2] in ("22", "23", "42") and state != "42501"
    return (
        getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
        or isinstance(error, sa.exc.DataError)
        or isinstance(cause, sqlite3.IntegrityError | sqlite3.DataError | sqlite3.ProgrammingError)
    )


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # This version added RETURNING.
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Winery needs 3.35 or later; "
            "install a newer Python or SQLite, or use PostgreSQL."
        )


def make_engines(
    url: str, *, read_only: bool
) -> tuple[AsyncEngine | Readers, AsyncEngine | Batches]:
    """Return an engine for reading, which uses no transactions, and an engine for writing.

    With `read_only`, nothing in a SQLite file is changed, not even its journal mode.
    """
    if (path := sqlite_path(url)) is None:
        return _postgresql_engines(url)
    if read_only:
        uri = f"{path.resolve().as_uri()}?mode=ro"
        connect = partial(aiosqlite.connect, uri, uri=True)
        engine = create_async_engine("sqlite+aiosqlite://", async_creator=connect)
        sa.event.listen(engine.sync_engine, "begin", lambda begun: begun.exec_driver_sql("BEGIN"))
        return engine, engine
    require_recent_sqlite()
    return Readers(_sqlite_engine(path, writes=False)), Batches(_sqlite_engine(path, writes=True))


def _postgresql_engines(url: str) -> tuple[AsyncEngine, AsyncEngine]:
    try:
        from winery.data.storage.postgresql_driver import Connector
    except ImportError:
        raise Refusal('PostgreSQL needs the postgres extra: pip install ".[postgres]".') from None

    engine = partial(
        create_async_engine,
        "postgresql+psycopg://",
        async_creator=Connector(url).connect,
        pool_size=5,
        max_overflow=0,
        pool_recycle=1800,
        pool_pre_ping=True,  # A connection that a restart has closed is replaced before use.
        hide_parameters=True,
        execution_options={"preserve_rowcount": True},  # Without it, an INSERT has no row count.
    )
    return engine(isolation_level="AUTOCOMMIT"), engine(isolation_level="READ COMMITTED")


def _sqlite_engine(path: Path, *, writes: bool) -> AsyncEngine:
    return create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(path)),
        async_creator=partial(sqlite_driver.connect, path, writes=writes),
        pool_size=1 if writes else 5,
        pool_use_lifo=True,  # The connection last used has the warmest cache.
        max_overflow=0,
        hide_parameters=True,
    )

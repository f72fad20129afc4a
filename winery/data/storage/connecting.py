"""Creating the SQLAlchemy engines for SQLite or PostgreSQL, and classifying their errors.

No error message from here shows the password.
"""

import os
import re
import sqlite3
from collections.abc import Collection
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

import aiosqlite
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from winery.data.storage import sqlite_driver
from winery.data.storage.sqlite_driver import Batches, Readers
from winery.engine.errors import Refusal

ENCODING_HELP = (
    "Percent-encode the password: write # as %23, / as %2F, ? as %3F, @ as %40, % as %25, "
    "[ as %5B and ] as %5D."
)
UNREADABLE_URL = (
    f"The PostgreSQL URL cannot be read as postgresql://user:password@host/name. {ENCODING_HELP}"
)

# A driver's name in the scheme, as SQLAlchemy's users write it, is ignored.
_SQLITE = re.compile(r"sqlite(?:\+\w+)?:///(.+)", re.DOTALL)
_POSTGRESQL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<login>[^/@]*@)?(?P<address>[^?]*)\??(?P<query>.*)", re.DOTALL
)
_OPTION_ALIASES = {"ssl": "sslmode", "database": "dbname"}

_PATH_MISTAKES = {
    r"[\x00-\x1f]": "has a control character, which \\n or \\b becomes in double quotes; "
    "write it with forward slashes",
    r"\?": "has options after a ?, and Winery takes none; remove them",
    r"\$\{|(^|[/\\])\$\w|%[A-Za-z_]\w{2,}%": "has a variable that was not filled in; "
    "write the folder in full",
    r"^~|[/\\]~[/\\]": "has a ~ that stands for no home folder; write the folder in full",
}
if os.name != "nt":
    _PATH_MISTAKES[r"^/?[A-Za-z]:[/\\]|\\"] = (
        "is a Windows path, and this is not Windows; write one such as sqlite:////data/winery.db"
    )


def without_password(url: str) -> str:
    return re.sub(r"(://[^/:]*:).*@|(password=)[^&]*", lambda m: f"{m[1]}…@" if m[1] else m[2], url)


def sqlite_path(url: str) -> Path | None:
    """Return the SQLite file's path, or None for PostgreSQL. Raises `Refusal` for a bad URL."""
    if _POSTGRESQL.match(url):
        return None
    if not (found := _SQLITE.match(url)) or url.endswith(("///", ":memory:")):
        raise Refusal(
            "A database's URL must look like sqlite:///path/to/winery.db "
            "or postgresql://user:password@host/name."
        )
    path = os.path.expanduser(found[1])  # noqa: PTH111 - pathlib's raises for an unknown user.
    for pattern, mistake in _PATH_MISTAKES.items():
        # A database that is already there stays in use, whatever its name.
        if re.search(pattern, path) and not os.path.isfile(path):  # noqa: PTH113
            raise Refusal(f"The database's path {without_password(path)!r} {mistake}.")
    return Path(path)


def has_unencoded_password(url: str) -> bool:
    found = _POSTGRESQL.match(url)
    return bool(found and re.search(r":.*[#?\[\]]", found["login"] or ""))


def for_libpq(url: str, keywords: Collection[str]) -> str:
    """Rewrite the URL so that options not in libpq's `keywords` are sent as server settings.

    Raises `Refusal` where part of a password would be taken for a host, a name or an option.
    """
    found = _POSTGRESQL.match(url)
    before_last_at = url.partition("://")[2].rpartition("@")[0]
    if not found or ("@" in found["address"] and ":" in before_last_at):
        raise Refusal(UNREADABLE_URL)
    query, settings = {}, []
    for pair in filter(None, found["query"].split("&")):
        name, equals, value = pair.partition("=")
        if name == "ssl":
            value = {"true": "require", "false": "disable"}.get(value.lower(), value)
        name = _OPTION_ALIASES.get(name, unquote(name))
        if equals and name in keywords:
            query[name] = value
        elif equals and "@" not in pair:
            setting = re.sub(r"[\\ ]", r"\\\g<0>", f"{name}={unquote(value)}")
            settings.append(quote(f" -c {setting}"))
        else:
            raise Refusal(UNREADABLE_URL)
    if settings:
        query["options"] = query.get("options", "") + "".join(settings)
    options = "&".join(f"{name}={value}" for name, value in query.items())
    return f"postgresql://{found['login'] or ''}{found['address']}?{options}"


FAILURES = (OSError, sqlite3.Error, sa.exc.DBAPIError, sa.exc.TimeoutError)


def cause_of(error: Exception) -> str:
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return (str(cause) or type(cause).__name__).splitlines()[0].rstrip(".")


def is_programming_error(error: Exception) -> bool:
    """Tell whether the statement or its values were wrong, rather than the storage failing."""
    cause = getattr(error, "orig", error)
    if state := getattr(cause, "sqlstate", None):
        # These classes mean bad data, a broken constraint and bad SQL. 42501 is a lack of rights.
        return state[:2] in ("22", "23", "42") and state != "42501"
    if getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return True
    if isinstance(error, sa.exc.DataError):
        return True
    return isinstance(cause, sqlite3.IntegrityError | sqlite3.DataError | sqlite3.ProgrammingError)


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # This version added RETURNING.
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Winery needs 3.35 or later; "
            "install a newer Python or SQLite, or use PostgreSQL."
        )


def make_engines(url: str) -> tuple[AsyncEngine | Readers, AsyncEngine | Batches]:
    """Return an engine for reading, which uses no transactions, and an engine for writing."""
    if (path := sqlite_path(url)) is None:
        return _postgresql_engines(url)
    require_recent_sqlite()
    return Readers(_sqlite_engine(path, writes=False)), Batches(_sqlite_engine(path, writes=True))


def make_read_only_engine(path: Path) -> AsyncEngine:
    """It leaves even the file's journal mode alone, and each transaction sees one moment."""
    uri = f"{path.resolve().as_uri()}?mode=ro"
    engine = create_async_engine(
        "sqlite+aiosqlite://", async_creator=lambda: aiosqlite.connect(uri, uri=True)
    )
    sa.event.listen(engine.sync_engine, "begin", lambda begun: begun.exec_driver_sql("BEGIN"))
    return engine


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

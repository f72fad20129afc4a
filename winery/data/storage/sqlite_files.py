"""A SQLite file on disk: reading, checking, locking and replacing it."""

import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.connecting import CannotOpen
from winery.data.storage.migrate import revision_of

LOGS = ("-journal", "-shm", "-wal")
"""What SQLite adds to a database's name for the files that belong with it."""


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


@contextmanager
def read_only_connection(path: Path) -> Iterator[sa.Connection]:
    with (
        read_only(path) as file,
        sa.create_engine("sqlite://", creator=lambda: file).connect() as connection,
    ):
        yield connection


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def with_logs(path: Path) -> list[Path]:
    """Return the database file and its journal, shared-memory and WAL files, if they exist."""
    return [file for ending in ("", *LOGS) if (file := Path(f"{path}{ending}")).exists()]


def stored_revision(path: Path) -> str | None:
    """Return the file's schema revision, if it has one, without creating or changing the file."""
    if not size_of(path):  # Opening an empty file would delete the -wal beside it.
        return None
    with read_only_connection(path) as connection:
        return revision_of(connection)


def integrity_problem(path: Path) -> str | None:
    """Say in a few words how the file is damaged, if it is."""
    if not size_of(path):
        return None
    try:
        with read_only(path) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return str(error)
    # SQLite reads the missing end of a page as zeros, unless the log holds that page.
    if size_of(path) % page_size and not size_of(Path(f"{path}-wal")):
        return "its end is missing"
    return None if verdict == "ok" else "it fails SQLite's integrity check"


def lock_file(path: Path) -> Path:
    return Path(f"{path.resolve()}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other bots and restores away from the database, until the block or the process ends.

    The lock is a transaction on an empty SQLite file, which works on every system.
    """
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    if not lock_file(path).exists() and size_of(path) and with_logs(path.resolve())[1:]:
        # The lock of a running bot may have been deleted. If so, it has the database itself open.
        with suppress(sqlite3.DatabaseError), _held_alone(path, path):
            pass
    with _held_alone(lock_file(path), path, "PRAGMA journal_mode = OFF"):
        yield


@contextmanager
def _held_alone(file: Path, database: Path, first: str = "") -> Iterator[None]:
    with closing(sqlite3.connect(file, timeout=0)) as lock:
        try:
            lock.executescript(f"{first}; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise CannotOpen(f"Another Winery is using {database}; stop it first.") from None
        yield


def make_private(files: Iterable[Path]) -> None:
    """Let only the owner use the files, where the system allows. A folder like /tmp is skipped."""
    for file in files:
        with suppress(OSError):
            if not (mode := file.stat().st_mode) & stat.S_ISVTX:
                file.chmod(mode & 0o700)


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Give a file to write, which takes the target's name once it is complete and on disk."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)  # In a container, a killed process had this same id.
    partial.touch(0o600)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file)
        partial.replace(target)
    finally:
        delete(with_logs(partial))


def delete(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)

"""Copies of a SQLite database, taken safely while it is in use."""

import asyncio
import logging
import lzma
import os
import re
import sqlite3
import time
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from itertools import accumulate
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.connecting import cause_of
from winery.data.storage.dumps import load_dump, write_dump
from winery.data.storage.migrate import is_outdated, revision_of
from winery.data.storage.urls import sqlite_path
from winery.engine.errors import Refusal

log = logging.getLogger(__name__)

DAILY_COPIES = 7
ROOM_FOR_EARLIER_COPIES = 100 * 10**6
"""Bytes. The latest is kept even if it is larger. Copies made by hand do not count."""
_DUMP = ".sql.xz"
_DAILY = r"daily-\d{4}-\d\d-\d\d\.(db|sql\.xz)"
_BEFORE_MIGRATING = r"\d{8}-\d{6}-schema-\d+\.sql\.xz"
_XZ_SIGNATURE = b"\xfd7zXZ\0"
_ABANDONED_AFTER = 3600
"""Seconds without a write, after which an unfinished copy cannot be one that is under way."""
_FAILURES = (OSError, sqlite3.Error, lzma.LZMAError, EOFError, UnicodeError)


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


@contextmanager
def read_only_connection(path: Path) -> Iterator[sa.Connection]:
    """Open the file read-only, as a SQLAlchemy connection."""
    with (
        read_only(path) as file,
        sa.create_engine("sqlite://", creator=lambda: file).connect() as connection,
    ):
        yield connection


def stored_revision(path: Path) -> str | None:
    """Return the file's schema revision, if it has one, without creating or changing the file."""
    if not path.exists():
        return None
    with read_only_connection(path) as connection:
        return revision_of(connection)


def integrity_problem(path: Path) -> str | None:
    """Return the first problem that SQLite's integrity check finds, if it finds any."""
    with read_only(path) as connection:
        verdict: str = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    return None if verdict == "ok" else verdict


def back_up(path: Path, target: Path | None = None, label: str = "") -> Path:
    """Write a copy and check it. Unless `target` names a file, the copy is named by the time."""
    with _explained(f"The backup to {target or _folder_for(path)} failed"):
        if not path.exists():
            raise Refusal(f"There is no database at {path} to back up.")
        if target is None or target.is_dir():
            target = (target or _folder_for(path)) / f"{_timed_name(path)}{label}.db"
        elif target.exists():
            raise Refusal(f"{target} already exists, and a backup never overwrites.")
        with _written_whole(target) as partial:
            _copy_file(path, partial)
    return target


def restore(backup: Path, path: Path) -> None:
    """Make the database at `path` from a copy of either kind, without migrating it."""
    with _explained(f"{backup} cannot be restored"):
        for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
            if file.exists():
                raise Refusal(f"{file} is in the way; stop the bot, and move or delete it.")
        with backup.open("rb") as start:
            is_dump = start.read(len(_XZ_SIGNATURE)) == _XZ_SIGNATURE
        with _written_whole(path) as partial:
            if is_dump:
                with closing(sqlite3.connect(partial)) as copy:
                    load_dump(backup, copy)
            else:
                _copy_file(backup, partial)
            if not stored_revision(partial):
                raise Refusal(f"{backup} is not a backup of Winery's database.")


async def back_up_daily(url: str, today: date) -> Path | None:
    """Make today's copy of a SQLite database unless there is one, and delete the oldest.

    Returns the new copy, if one was made. If copying fails, it raises `Refusal`.
    """
    path = sqlite_path(url)
    return await asyncio.to_thread(_back_up_daily, path, today) if path else None


def _back_up_daily(path: Path, today: date) -> Path | None:
    target = _folder_for(path) / f"{path.stem}-daily-{today:%Y-%m-%d}{_DUMP}"
    with _explained(f"The backup to {target} failed"):
        if target.exists():
            return None
        _dump(path, target)
        earlier = [file for file in _copies(path, _DAILY) if file.name < target.name]
        _delete(earlier[: 1 - DAILY_COPIES])
    return target


def back_up_if_outdated(path: Path) -> None:
    """The copy replaces the one from the last migration, or from a try at this one."""
    revision = stored_revision(path)
    if not (is_outdated(revision) and revision):
        return
    target = _folder_for(path) / f"{_timed_name(path)}-schema-{revision}{_DUMP}"
    with _explained(f"The backup to {target} failed"):
        log.info("Backing up to %s before migrating", target)
        _dump(path, target)
        _delete(set(_copies(path, _BEFORE_MIGRATING)) - {target})


def _folder_for(path: Path) -> Path:
    return path.parent / "backups"


def _timed_name(path: Path) -> str:
    return f"{path.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}"


def _copies(path: Path, pattern: str) -> list[Path]:
    """The database's copies whose names end with the pattern, the oldest first."""
    name = re.compile(f"{re.escape(path.stem)}-{pattern}")
    return sorted(file for file in _folder_for(path).glob("*") if name.fullmatch(file.name))


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)


def _require_intact(path: Path) -> None:
    if problem := integrity_problem(path):
        raise sqlite3.DatabaseError(problem)


def _copy_file(path: Path, target: Path) -> None:
    with read_only(path) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # This leaves no -wal file beside it.
    _require_intact(target)


def _dump(path: Path, target: Path) -> None:
    _require_intact(path)
    _make_room(path)
    with _written_whole(target) as partial, read_only(path) as source:
        write_dump(source, partial)


def _make_room(path: Path) -> None:
    """Delete what killed processes left unfinished, and the oldest copies that do not fit."""
    _delete(_copies(path, r"(daily|\d{8}-\d{6}-schema)-.*\.\d+\.part.*"))
    by_hand, now = _copies(path, r"\d{8}-\d{6}\.db\.\d+\.part.*"), time.time()
    _delete(file for file in by_hand if now - file.stat().st_mtime > _ABANDONED_AFTER)
    copies = _copies(path, f"({_DAILY}|{_BEFORE_MIGRATING})")
    latest_first = sorted(copies, key=lambda file: file.stat().st_mtime)[::-1]
    totals = list(accumulate(file.stat().st_size for file in latest_first))
    _delete(latest_first[max(1, bisect(totals, ROOM_FOR_EARLIER_COPIES)) :])


@contextmanager
def _written_whole(target: Path) -> Iterator[Path]:
    """Give a file to write, which takes the target's name once it is complete and on disk."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)  # In a container, a killed process had this same id.
    partial.touch(0o600)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        raise Refusal(f"{failure}: {cause_of(error)}.") from error

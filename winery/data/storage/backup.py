"""Copies of a SQLite database, taken safely while it is in use."""

import asyncio
import logging
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.connecting import cause_of
from winery.data.storage.migrate import is_outdated, revision_of
from winery.data.storage.urls import sqlite_path
from winery.engine.errors import Refusal

log = logging.getLogger(__name__)

DAILY_COPIES = 7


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
    if not path.exists():
        raise Refusal(f"There is no database at {path} to back up.")
    if target is None or target.is_dir():
        name = f"{path.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}{label}.db"
        target = (target or path.parent / "backups") / name
    elif target.exists():
        raise Refusal(f"{target} already exists, and a backup never overwrites.")
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(0o600)
        with read_only(path) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # This leaves no -wal file beside it.
        if problem := integrity_problem(partial):
            raise sqlite3.DatabaseError(problem)
        return partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise Refusal(f"The backup to {target} failed: {cause_of(error)}.") from error


async def back_up_daily(url: str, today: date) -> Path | None:
    """Make today's copy of a SQLite database unless there is one, and keep the newest seven.

    Returns the new copy, if one was made. If copying fails, it raises `Refusal` and deletes none.
    """
    path = sqlite_path(url)
    return await asyncio.to_thread(_back_up_daily, path, today) if path else None


def _back_up_daily(path: Path, today: date) -> Path | None:
    target = path.parent / "backups" / f"{path.stem}-daily-{today:%Y-%m-%d}.db"
    made = None if target.exists() else back_up(path, target)
    daily = rf"{re.escape(path.stem)}-daily-\d{{4}}-\d\d-\d\d\.db"
    try:
        earlier = sorted(file for file in target.parent.iterdir() if file.name < target.name)
        copies = [file for file in earlier if re.fullmatch(daily, file.name)]
        unfinished = [file for file in earlier if re.fullmatch(rf"{daily}\.\d+\.part.*", file.name)]
        for file in copies[: 1 - DAILY_COPIES] + unfinished:
            file.unlink(missing_ok=True)
    except OSError as error:
        reason = cause_of(error)
        raise Refusal(f"Old backups in {target.parent} cannot be deleted: {reason}.") from error
    return made


def back_up_if_outdated(path: Path) -> None:
    revision = stored_revision(path)
    if is_outdated(revision) and revision:
        log.info("Backed up to %s before migrating", back_up(path, label=f"-schema-{revision}"))

"""Read-only checks of the database, for `winery doctor` and the health endpoint."""

import asyncio
import os
import shutil
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.backup import backup_to_restore, require_sound
from winery.data.storage.connecting import FAILURES, require_recent_sqlite
from winery.data.storage.database import Database, cannot_open_error, connect
from winery.data.storage.migrate import checked_revision, is_outdated
from winery.data.storage.sqlite_files import read_only_connection, size_of
from winery.data.storage.urls import sqlite_path, without_password
from winery.engine.errors import Refusal

_MIN_FREE_BYTES = 100 * 2**20


async def inspect_database(url: str) -> str:
    """Describe the database's state, or raise a `Refusal` that says how to make it usable."""
    try:
        if path := sqlite_path(url):
            require_recent_sqlite()
            if backup := backup_to_restore(path):
                return f"{path} will be restored from {backup} at the next start."
            revision = await asyncio.to_thread(_inspect_file, path)
        else:
            async with connect(url) as database, database.read() as connection:
                revision = await connection.run_sync(_inspect_server)
    except FAILURES as error:
        raise Refusal(
            f"{cannot_open_error(url, error)} Check DATABASE_URL, or restore a backup."
        ) from error
    state = "is up to date"
    if is_outdated(revision):
        state = f"will be {'migrated' if revision else 'created'} at the next start"
    return f"{path or without_password(url)} {state}."


async def is_reachable(database: Database) -> bool:
    """Tell whether the database answers a query within two seconds."""
    try:
        async with asyncio.timeout(2), database.read() as connection:
            return bool(await connection.scalar(sa.select(1)))
    except FAILURES:
        return False


def _inspect_file(path: Path) -> str | None:
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise Refusal(
            f"{path} cannot be written; give this user its folder, or change DATABASE_URL."
        )
    if shutil.disk_usage(folder).free < _MIN_FREE_BYTES:
        raise Refusal(f"The disk under {path} is nearly full; free some space.")
    require_sound(path)
    if not size_of(path):
        return None
    with read_only_connection(path) as connection:
        return checked_revision(connection)


def _inspect_server(connection: sa.Connection) -> str | None:
    if connection.scalar(sa.select(sa.func.current_setting("transaction_read_only"))) == "on":
        raise Refusal("The database is read-only; name the primary server in DATABASE_URL.")
    return checked_revision(connection)

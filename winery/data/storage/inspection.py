"""Looking a database over without changing it."""

import asyncio
import os
import shutil
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.backup import damage, looking_into
from winery.data.storage.connecting import FAILURES, require_recent_sqlite
from winery.data.storage.database import Database, connect, unusable
from winery.data.storage.migrate import is_outdated, require_room, revision_of
from winery.data.storage.urls import sqlite_path, without_password
from winery.engine.errors import Refusal

_LEAST_FREE = 100 * 2**20


async def inspect_database(url: str) -> str:
    """A sentence on its state. Raises `Refusal`, with a remedy, if it will not do."""
    try:
        if path := sqlite_path(url):
            require_recent_sqlite()
            revision = await asyncio.to_thread(_inspect_file, path)
        else:
            async with connect(url) as database, database.read() as connection:
                revision = await connection.run_sync(_inspect_server)
    except FAILURES as error:
        raise Refusal(f"{unusable(url, error)} Check DATABASE_URL, or restore a backup.") from error
    state = "is up to date"
    if is_outdated(revision):
        state = f"will be {'migrated' if revision else 'created'} at the next start"
    return f"{path or without_password(url)} {state}."


async def answers(database: Database) -> bool:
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
    if shutil.disk_usage(folder).free < _LEAST_FREE:
        raise Refusal(f"The disk under {path} is nearly full; free some space.")
    if not path.exists():
        return None
    if fault := damage(path):
        raise Refusal(f"{path} is damaged ({fault}); restore a backup.")
    with looking_into(path) as connection:
        return _inspect_schema(connection)


def _inspect_server(connection: sa.Connection) -> str | None:
    if connection.scalar(sa.select(sa.func.current_setting("transaction_read_only"))) == "on":
        raise Refusal("The database is read-only; name the primary server in DATABASE_URL.")
    return _inspect_schema(connection)


def _inspect_schema(connection: sa.Connection) -> str | None:
    if is_outdated(revision := revision_of(connection)):
        require_room(connection, revision)
    return revision

"""Making copies of a SQLite database while it is in use, and restoring them."""

import asyncio
import filecmp
import glob
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from winery.data.storage import backup_folder, dumps, sqlite_files
from winery.data.storage.backup_folder import DUMP, backups_of, copies, restore_folder, timed_name
from winery.data.storage.connecting import FAILURES, cause_of, sqlite_path
from winery.data.storage.migrate import is_outdated
from winery.data.storage.sqlite_files import integrity_problem, stored_revision, with_logs
from winery.engine.errors import Refusal

log = logging.getLogger(__name__)


def prepare(path: Path) -> None:
    """Restore any copy in the restore folder, check the file, and back it up if it needs migrating.

    The caller holds the database's lock.
    """
    if path.is_dir():
        raise Refusal(f"{path} is a folder; DATABASE_URL must name a file, such as winery.db.")
    restore_folder(path).mkdir(0o700, exist_ok=True)
    _make_all_private(path)
    _delete_unfinished_restores(path)
    if backup := backup_to_restore(path):
        with _explained(f"{backup} cannot be restored", " Take it out of that folder."):
            _replace_database(backup, path)
        _return_to_backups(backup, path)
    require_sound(path)
    if not path.exists():
        path.resolve().touch(0o600)  # SQLite gives the -wal and -shm files the same mode.
    back_up_if_outdated(path)


def require_sound(path: Path) -> None:
    """Refuse a database that is damaged, or that is empty or gone although it has backups."""
    if problem := integrity_problem(path):
        advice = backup_folder.how_to_restore(path)
        raise Refusal(f"The database at {path} is damaged ({problem}). {advice}")
    if copies(path) and not stored_revision(path):
        raise Refusal(
            f"The database at {path} is {'empty' if path.exists() else 'missing'}, but it has "
            f"backups. {backup_folder.how_to_restore(path)} To start afresh instead, with no "
            f"games, rename the folder {backups_of(path)}."
        )


def _make_all_private(path: Path) -> None:
    """Make the database and its copies private, and its folder if that holds nothing else."""
    folders = [backups_of(path), restore_folder(path)]
    own = [*with_logs(path.resolve()), sqlite_files.lock_file(path), *folders]
    sqlite_files.make_private([*own, *copies(path)])
    if {file.name for file in path.parent.glob("*")} <= {file.name for file in own}:
        sqlite_files.make_private([path.parent])


def back_up(path: Path, target: Path | None = None) -> Path:
    """Write a copy and check it. Unless `target` names a file, the copy is named by the time."""
    with _explained(f"The backup to {target or backups_of(path)} failed"):
        _require_database(path)
        if target is None or target.is_dir():
            target = (target or backups_of(path)) / f"{timed_name(path)}.db"
        elif target.exists():
            raise Refusal(f"{target} already exists, and a backup never overwrites.")
        with sqlite_files.written_whole(target) as partial:
            _copy_file(path, partial)
    return target


async def back_up_daily(url: str, today: date) -> Path | None:
    """Make or renew today's copy of a SQLite database, and delete the oldest.

    Returns the copy, or None for PostgreSQL. If copying fails, it raises `Refusal`.
    """
    if (path := sqlite_path(url)) is None:
        return None
    target = backups_of(path) / f"{path.stem}-daily-{today:%Y-%m-%d}{DUMP}"
    with _explained(f"The backup to {target} failed"):
        await asyncio.to_thread(_require_database, path)
        await asyncio.to_thread(_dump, path, target)
        await asyncio.to_thread(backup_folder.delete_old_copies, path, today)
    return target


def back_up_if_outdated(path: Path) -> None:
    """Copy a database that is about to be migrated, replacing any earlier copy of that kind."""
    revision = stored_revision(path)
    if not revision or not is_outdated(revision):
        return
    target = backups_of(path) / f"{timed_name(path)}-schema-{revision}{DUMP}"
    with _explained(f"The backup to {target} failed"):
        log.info("Backing up to %s before migrating", target)
        _dump(path, target)
        sqlite_files.delete(set(copies(path, backup_folder.BEFORE_MIGRATING)) - {target})


def _require_database(path: Path) -> None:
    require_sound(path)
    if not stored_revision(path):
        raise Refusal(f"There is no database at {path} to back up.")


def _dump(path: Path, target: Path) -> None:
    backup_folder.make_room(path, target)
    with sqlite_files.written_whole(target) as partial:
        dumps.write_dump(path, partial)
        backup_folder.keep_what_was_lost(path, partial)


def _copy_file(path: Path, target: Path) -> None:
    with sqlite_files.read_only(path) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # This leaves no -wal file beside it.
    if problem := integrity_problem(target):
        raise sqlite3.DatabaseError(f"the copy is damaged ({problem})")


def restore(backup: Path, path: Path) -> Path | None:
    """Make the database at `path` from a copy of any kind, without migrating it.

    Returns the folder that the earlier database was moved to, if there was one.
    """
    with _explained(f"{backup} cannot be restored"), sqlite_files.locked(path):
        _delete_unfinished_restores(path)
        return _replace_database(backup, path)


def backup_to_restore(path: Path) -> Path | None:
    """Return the copy that the host has put in the restore folder, if there is one."""
    folder = restore_folder(path)
    files = [file for file in folder.glob("[!.]*") if not file.name.endswith(sqlite_files.LOGS)]
    if len(files) > 1:
        raise Refusal(f"{folder} holds {len(files)} files; leave only the backup to restore.")
    return files[0] if files else None


def _replace_database(backup: Path, path: Path) -> Path | None:
    with sqlite_files.written_whole(path.resolve()) as partial:
        if dumps.is_dump(backup):
            dumps.load_dump(backup, partial)
        elif problem := integrity_problem(backup):
            raise sqlite3.DatabaseError(f"it is damaged ({problem})")
        else:
            _copy_file(backup, partial)
        if not (revision := stored_revision(partial)):
            raise sqlite3.DatabaseError("it is not a backup of Winery's database")
        is_outdated(revision)  # This refuses a copy from a newer release.
        backup_folder.keep_latest_copy(path, backup)
        aside = _set_aside(path)
    log.info("Restored %s%s", backup, f"; the earlier database is in {aside}" if aside else "")
    return aside


def _set_aside(path: Path) -> Path | None:
    """Move the database's files into a new folder beside it, and return that folder.

    The file that moves last names the folder, so that after a kill the rest joins the first.
    """
    if not (files := with_logs(path.resolve())):
        return None
    folder = path.parent / f"{timed_name(path, backup_folder.written_at(files[-1]))}-replaced"
    while any((folder / file.name).exists() for file in files):
        folder = Path(f"{folder}-again")
    folder.mkdir(0o700, exist_ok=True)
    for file in files:
        file.rename(folder / file.name)
    return folder


def _return_to_backups(backup: Path, path: Path) -> None:
    """Move a restored copy from the restore folder to the backups folder.

    If the process is killed before this, the next start repeats the restore, and no play is lost.
    """
    backups_of(path).mkdir(0o700, exist_ok=True)
    target = backups_of(path) / backup.name
    while target.exists() and not filecmp.cmp(backup, target, shallow=False):
        target = target.with_name(f"restored-{target.name}")
    sqlite_files.make_private(files := with_logs(backup))
    for file in files:
        file.replace(f"{target}{file.name.removeprefix(backup.name)}")


def _delete_unfinished_restores(path: Path) -> None:
    path = path.resolve()
    sqlite_files.delete(path.parent.glob(f"{glob.escape(path.name)}.[0-9]*.part*"))


@contextmanager
def _explained(failure: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except (*FAILURES, UnicodeError) as error:
        raise Refusal(f"{failure}: {cause_of(error)}.{advice}") from error

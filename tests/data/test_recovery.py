"""Starting on a SQLite file that is lost, damaged, in use or to be restored."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

import pytest

from winery.data.installation import read_fact, write_fact
from winery.data.storage.backup import back_up, back_up_daily, restore
from winery.data.storage.connecting import CannotOpen
from winery.data.storage.database import inspect_database, open_database
from winery.data.storage.sqlite_files import lock_file
from winery.engine.errors import Refusal

DAY = date(2026, 3, 1)


async def start(path, writing=None):
    """Open the database as the bot does. Gives the value that it held."""
    async with open_database(f"sqlite:///{path}") as database, database.write() as connection:
        held = await read_fact(connection, "value")
        if writing:
            await write_fact(connection, "value", writing)
    return held


async def refusal_of(attempt):
    with pytest.raises(Refusal) as caught:
        await attempt
    return str(caught.value)


@pytest.fixture
async def path(tmp_path):
    await start(path := tmp_path / "data" / "winery.db", "backed up")
    return path


@pytest.fixture(params=["daily", "by hand"])
async def copy(path, request):
    if request.param == "daily":
        return await back_up_daily(f"sqlite:///{path}", DAY)
    return back_up(path)


def steps(copy, path):
    folder = path.parent / "restore"
    return f"To restore a backup, move {copy} into the folder {folder} and start the bot again."


@pytest.mark.parametrize("loss", ["missing", "empty", "no tables"])
async def test_a_lost_database_is_not_replaced_and_the_advice_restores_it_once(path, copy, loss):
    copy.with_name("winery-daily-2999-01-01.sql.xz").write_bytes(b"not sound")
    for file in path.parent.glob("winery.db*"):
        file.unlink()
    if loss != "missing":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("VACUUM" if loss == "no tables" else "")
    for attempt in inspect_database(f"sqlite:///{path}"), start(path), start(path):
        assert await refusal_of(attempt) == (
            f"The database at {path} is {loss.replace('no tables', 'empty')}, but it has backups. "
            f"{steps(copy, path)} To start afresh instead, with no games, rename the folder "
            f"{copy.parent}."
        )
    shutil.move(copy, path.parent / "restore")
    assert [await start(path, "played on"), await start(path)] == ["backed up", "played on"]
    assert copy.exists()


async def test_renaming_the_backups_folder_starts_afresh(path, copy):
    path.unlink()
    copy.parent.rename(path.parent / "old")
    assert await start(path) is None


async def test_a_much_larger_copy_is_advised_before_the_latest(path):
    await start(path, os.urandom(9000).hex())
    large = await back_up_daily(f"sqlite:///{path}", DAY)
    await start(other := path.parent / "other" / "winery.db")
    small = await back_up_daily(f"sqlite:///{other}", date(2026, 3, 2))
    shutil.copy(small, large.parent)
    path.unlink()
    advice = f"{steps(large, path)} The latest copy, {small.name}, is much smaller."
    assert advice in await refusal_of(start(path))


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda data: data[:-100], "its end is missing"),
        (lambda data: data[:-4096], "database disk image is malformed"),
        (lambda data: data[:36] + b"\0\0\0\x09" + data[40:], "it fails SQLite's integrity check"),
        (lambda data: bytes(100) + data[100:], "file is not a database"),
    ],
)
async def test_damage_is_named_everywhere_with_what_to_do(path, damage, problem):
    async def by_hand():
        back_up(path)

    copy = await back_up_daily(url := f"sqlite:///{path}", DAY)
    await start(path)
    path.write_bytes(damaged := damage(path.read_bytes()))
    sentence = f"The database at {path} is damaged ({problem}). {steps(copy, path)}"
    for attempt in start(path), inspect_database(url), back_up_daily(url, DAY), by_hand():
        assert await refusal_of(attempt) == sentence
    shutil.copy(copy, path.parent / "restore")
    assert await start(path) == "backed up"
    assert [file.read_bytes() for file in path.parent.glob("*-replaced/winery.db")] == [damaged]
    assert list(copy.parent.iterdir()) == [copy]


async def test_a_copy_that_is_cut_short_anywhere_restores_nothing(path, copy, tmp_path):
    whole = copy.read_bytes()
    for length in (0, 1, 5, 50, len(whole) // 2, -4096, -100, -1):
        copy.write_bytes(whole[:length])
        with pytest.raises(Refusal, match=r"restored: it is (damaged|not a backup)"):
            restore(copy, tmp_path / "new" / "winery.db")
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["winery.db.lock"]


async def test_a_bad_or_second_file_in_the_restore_folder_changes_nothing(path):
    (folder := path.parent / "restore").joinpath("a.db").write_bytes(b"notes" * 100)
    assert await refusal_of(start(path)) == (
        f"{folder / 'a.db'} cannot be restored: it is damaged (file is not a database). "
        "Take it out of that folder."
    )
    back_up(path, folder / "b.db")
    sentence = f"{folder} holds 2 files; leave only the backup to restore."
    assert await refusal_of(start(path)) == sentence
    shutil.rmtree(folder)
    assert await start(path) == "backed up"


class Killed(BaseException):
    pass


@pytest.mark.parametrize("survived", range(5))
@pytest.mark.slow
async def test_a_restore_killed_at_any_step_is_finished_and_the_earlier_database_is_whole(
    path, tmp_path, monkeypatch, survived
):
    copy, steps_left = back_up(path), iter(range(survived))
    async with open_database(f"sqlite:///{path}") as database:
        async with database.write() as connection:
            await write_fact(connection, "value", "only in the log")
        path = shutil.copytree(path.parent, tmp_path / "killed") / path.name
    shutil.copy(copy, path.parent / "restore")

    def move(file, target):
        if next(steps_left, None) is None:
            raise Killed
        os.replace(file, target)  # noqa: PTH105

    with monkeypatch.context() as patches:
        patches.setattr(Path, "rename", move)
        patches.setattr(Path, "replace", move)
        with pytest.raises(Killed):
            await start(path)
    for ending in ("part", "part-journal"):
        path.with_name(f"winery.db.77.{ending}").touch()
    assert await start(path) == "backed up"
    assert [*path.parent.glob("*.part*"), *path.parent.glob("restore/*")] == []
    (log,) = path.parent.glob("*-replaced*/winery.db-wal")
    for file in log.parent.iterdir():
        shutil.copy(file, path.parent / "restore")
    assert await start(path) == "only in the log"


@pytest.mark.parametrize("lock_is_deleted", [False, True])
async def test_a_second_bot_neither_starts_nor_restores(path, lock_is_deleted):
    async with open_database(f"sqlite:///{path}"):
        waiting = back_up(path, path.parent / "restore")
        if lock_is_deleted:
            lock_file(path).unlink()
        for _ in ("start", "restart"):
            with pytest.raises(CannotOpen) as caught:
                await start(path)
    assert str(caught.value) == f"Another Winery is using {path}; stop it first."
    assert await inspect_database(f"sqlite:///{path}") == (
        f"{path} will be restored from {waiting} at the next start."
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
async def test_only_the_owner_can_read_a_new_or_an_existing_database(tmp_path, request):
    def everything():
        return [path.parent, *path.parent.rglob("*")]

    request.addfinalizer(partial(os.umask, os.umask(0o022)))
    path = tmp_path / "data" / "winery.db"
    for _ in ("new", "existing"):
        async with open_database(url := f"sqlite:///{path}"):
            await back_up_daily(url, DAY)
            assert Path(f"{path}-wal") in everything()
            assert [file for file in everything() if file.stat().st_mode & 0o077] == []
        for file in everything():
            file.chmod(0o755)
    (path.parent / "notes.txt").touch()
    await start(path)
    assert [file.stat().st_mode & 0o777 for file in (path.parent, path)] == [0o755, 0o700]


async def test_it_starts_where_modes_cannot_be_changed(path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "chmod", refuse)
    assert await start(path) == "backed up"


async def test_restoring_the_wrong_backup_can_be_put_right(path):
    older = await back_up_daily(f"sqlite:///{path}", DAY)
    await start(path, "newer")
    await back_up_daily(f"sqlite:///{path}", date(2026, 3, 2))
    path.unlink()
    restore(older, path)
    await back_up_daily(f"sqlite:///{path}", date(2026, 3, 2))
    restore(*older.parent.glob("winery-20260302-*-before-restore.sql.xz"), path)
    assert await start(path) == "newer"

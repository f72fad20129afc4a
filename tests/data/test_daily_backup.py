import sqlite3
from contextlib import closing
from datetime import date

import pytest

from tests.released import SAMPLES, restored
from winery.data.storage.backup import (
    back_up,
    back_up_daily,
    back_up_if_outdated,
    restore,
    stored_revision,
)
from winery.data.storage.database import open_database
from winery.engine.errors import Refusal


@pytest.fixture
async def url(database_url):
    async with open_database(database_url):
        yield database_url


def names(folder):
    return sorted(file.name for file in (folder / "backups").iterdir())


async def test_there_is_one_copy_a_day(url, tmp_path):
    copy = await back_up_daily(url, date(2026, 3, 1))
    assert copy == tmp_path / "backups" / "winery-daily-2026-03-01.sql.xz"
    restore(copy, tmp_path / "new.db")
    assert stored_revision(tmp_path / "new.db") == stored_revision(tmp_path / "winery.db")
    assert await back_up_daily(url, date(2026, 3, 1)) is None


async def test_the_newest_seven_are_kept_and_other_backups_are_left(url, tmp_path):
    by_hand = back_up(tmp_path / "winery.db")
    (by_hand.parent / "winery-daily-2026-02-28.db.123.part").touch()
    (by_hand.parent / "winery-daily-2026-02-27.db").touch()
    for day in range(1, 10):
        await back_up_daily(url, date(2026, 3, day))
    kept = [f"winery-daily-2026-03-0{day}.sql.xz" for day in range(3, 10)]
    assert names(tmp_path) == [by_hand.name, *kept]


async def test_a_copy_that_fails_leaves_only_the_older_ones(url, tmp_path, monkeypatch):
    first = await back_up_daily(url, date(2026, 3, 1))
    monkeypatch.setattr(
        "winery.data.storage.backup.integrity_problem", lambda path: "a page is missing"
    )
    with pytest.raises(Refusal, match="a page is missing"):
        await back_up_daily(url, date(2026, 3, 2))
    assert names(tmp_path) == [first.name]


async def test_postgresql_is_not_copied():
    assert await back_up_daily("postgresql:///winery", date(2026, 3, 1)) is None


async def test_large_copies_are_fewer_but_never_fewer_than_two(url, tmp_path, monkeypatch):
    size = (await back_up_daily(url, date(2026, 3, 1))).stat().st_size
    for room, days, kept in ((2.5 * size, (2, 3, 4), (2, 3, 4)), (1, (5,), (4, 5))):
        monkeypatch.setattr("winery.data.storage.backup.ROOM_FOR_EARLIER_COPIES", room)
        for day in days:
            await back_up_daily(url, date(2026, 3, day))
        assert names(tmp_path) == [f"winery-daily-2026-03-0{day}.sql.xz" for day in kept]


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        schema = connection.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
        tables = [name for kind, name, _ in schema if kind == "table"]
        rows = {name: connection.execute(f"SELECT * FROM {name}").fetchall() for name in tables}
    return set(schema), rows


@pytest.mark.slow
async def test_a_compressed_copy_restores_every_value(tmp_path):
    url = restored(SAMPLES[-1], tmp_path)
    async with open_database(url) as database, database.write() as connection:
        name = "a';\r\n--\r🍷\u2028\nCOMMIT;\n"
        await connection.exec_driver_sql("UPDATE members SET name = ?", (name,))
        await connection.exec_driver_sql("UPDATE games SET seconds = ?", (0.1 + 0.2,))
    restore(await back_up_daily(url, date(2026, 3, 1)), tmp_path / "new.db")
    assert contents(tmp_path / "new.db") == contents(tmp_path / "winery.db")


async def test_a_copy_that_is_cut_short_restores_nothing(url, tmp_path):
    copy = await back_up_daily(url, date(2026, 3, 1))
    copy.write_bytes(copy.read_bytes()[:-20])
    with pytest.raises(Refusal, match="cannot be restored: Compressed file ended"):
        restore(copy, tmp_path / "new" / "winery.db")
    assert list((tmp_path / "new").iterdir()) == []


def test_migrations_that_are_killed_leave_one_copy(tmp_path):
    restored(SAMPLES[0], tmp_path)
    (folder := tmp_path / "backups").mkdir()
    for second in range(5):
        for ending in ("sql.xz", "sql.xz.77.part", "db.77.part-journal"):
            (folder / f"winery-20260301-12000{second}-schema-0004.{ending}").touch()
    back_up_if_outdated(tmp_path / "winery.db")
    (copy,) = folder.iterdir()
    restore(copy, tmp_path / "new.db")
    assert contents(tmp_path / "new.db") == contents(SAMPLES[0])

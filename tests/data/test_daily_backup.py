import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from math import inf
from random import Random

import pytest

from tests.released import SAMPLES, restored
from tests.room import Clock
from winery.data.installation import write_fact
from winery.data.storage.backup import back_up, back_up_daily, back_up_if_outdated, restore
from winery.data.storage.backup_folder import LAST_ERASURE
from winery.data.storage.database import open_database
from winery.data.storage.sqlite_files import stored_revision
from winery.engine.errors import Refusal
from winery.play.runtime import upkeep
from winery.play.runtime.services import Services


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
    await back_up_daily(url, date(2026, 3, 1))
    assert names(tmp_path) == [copy.name]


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
        monkeypatch.setattr("winery.data.storage.backup_folder.ROOM_FOR_EARLIER_COPIES", room)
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


def execute(folder, sql, *values):
    with closing(sqlite3.connect(folder / "winery.db")) as connection, connection:
        connection.execute(sql, values)


async def test_any_value_that_a_column_can_hold_is_restored(url, tmp_path):
    random = Random(1)
    values = [None, "", b"", "a\0b", "\0", "Inf", "a';\r\n--🍷\nCOMMIT;\n", inf, -inf, -(2**63)]
    values += [random.randbytes(9) for _ in range(50)]
    values += [random.expovariate(0.01) for _ in range(500)]
    values += ["".join(random.choices("\0\r\n;'\" -/*é🍷", k=6)) for _ in range(200)]
    with closing(sqlite3.connect(tmp_path / "winery.db")) as connection, connection:
        connection.execute("CREATE TABLE odd (value)")
        connection.executemany("INSERT INTO odd VALUES (?)", zip(values))
        connection.execute("INSERT INTO odd VALUES (CAST(x'ff2780' AS TEXT))")
    restore(await back_up_daily(url, date(2026, 3, 1)), tmp_path / "new.db")
    with closing(sqlite3.connect(tmp_path / "new.db")) as connection:
        connection.text_factory = lambda text: text.decode(errors="surrogateescape")
        found = [value for (value,) in connection.execute("SELECT value FROM odd")]
    assert list(map(repr, found)) == list(map(repr, [*values, "\udcff'\udc80"]))


async def fill_and_back_up(url, folder):
    execute(folder, "INSERT INTO facts VALUES ('games', ?)", Random(1).randbytes(9000).hex())
    return (await back_up_daily(url, date(2026, 3, 1))).read_bytes()


@pytest.mark.parametrize("first_day", [1, 2], ids=["that day", "the next day"])
@pytest.mark.parametrize("room", [1, 10**8], ids=["by size", "by age"])
async def test_the_copy_from_before_a_loss_is_never_pruned(
    url, tmp_path, monkeypatch, caplog, room, first_day
):
    monkeypatch.setattr("winery.data.storage.backup_folder.ROOM_FOR_EARLIER_COPIES", room)
    good = await fill_and_back_up(url, tmp_path)
    execute(tmp_path, "DELETE FROM facts")
    for day in range(first_day, 11):
        await back_up_daily(url, date(2026, 3, day))
    (kept,) = tmp_path.glob("backups/winery-20260301-*-before-loss.sql.xz")
    assert kept.read_bytes() == good
    assert [record.args for record in caplog.records] == [(kept, tmp_path / "restore")]
    caplog.clear()


async def test_erased_data_leaves_every_automatic_copy_even_if_it_was_most_of_it(url, tmp_path):
    before = await fill_and_back_up(url, tmp_path)
    (tmp_path / "backups/winery-20260301-000000-schema-0004.sql.xz").write_bytes(before)
    execute(tmp_path, "DELETE FROM facts")
    execute(tmp_path, "INSERT INTO facts VALUES (?, '2026-03-01')", LAST_ERASURE)
    for day in range(2, 9):
        await back_up_daily(url, date(2026, 3, day))
    assert names(tmp_path) == [f"winery-daily-2026-03-0{day}.sql.xz" for day in range(2, 9)]


@pytest.mark.parametrize(("takes", "made_at"), [(0.1, [0, 30, 45, 300]), (2, [0, 105, 300])])
async def test_todays_copy_is_renewed_after_a_change_in_a_fiftieth_of_the_time(
    database_url, tmp_path, monkeypatch, takes, made_at
):
    clock, made, seconds = Clock(), [], 0

    async def slowly(url, today):
        nonlocal seconds
        made.append(seconds)
        seconds += takes
        await back_up_daily(url, today)

    monkeypatch.setattr(upkeep, "back_up_daily", slowly)
    assert upkeep.last_backup(database_url) is upkeep.last_backup("postgresql:///winery") is None
    async with open_database(database_url) as database:
        backups = upkeep.Backups(Services(database, None, clock, monotonic=lambda: seconds))
        for tick in range(0, 400, 15):
            seconds = tick
            clock.time += timedelta(days=tick == 300)
            async with database.write() as connection:
                if tick in (30, 45):
                    await write_fact(connection, "won at", str(tick))
            await backups.renew_if_due()
    assert made == made_at
    first, latest = sorted(tmp_path.glob("backups/*"))
    assert upkeep.last_backup(database_url) == datetime.fromtimestamp(latest.stat().st_mtime, UTC)
    restore(first, tmp_path / "new.db")
    assert contents(tmp_path / "new.db")[1]["facts"] == [("won at", "45")]

"""Writers who wait together share a commit, and nothing else."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from tests.loopback.process import until
from winery.data.installation import write_fact
from winery.data.storage.database import NotSaved, connect, open_database
from winery.data.storage.migrate import migrate
from winery.engine.errors import Refusal

SLOW = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 3e5) SELECT max(i) FROM n"


@pytest.fixture
async def database(database_url, sqlite_template, tmp_path):
    shutil.copy(sqlite_template, tmp_path / "winery.db")
    async with open_database(database_url) as database:
        yield database


@pytest.fixture
def on_disk(tmp_path):
    def names():
        with closing(sqlite3.connect(tmp_path / "winery.db")) as connection:
            return {row[0] for row in connection.execute("SELECT * FROM facts")}

    return names


async def write(database, name, then=None):
    async with database.write() as connection:
        await write_fact(connection, name, "")
        if then:
            await connection.exec_driver_sql(then)


async def test_fifty_at_once_take_one_commit_and_each_is_on_disk_when_it_returns(database, on_disk):
    async def write_and_look(name):
        await write(database, name)
        return name in on_disk()

    commits = []
    sa.event.listen(sa.Engine, "commit", count := lambda connection: commits.append(connection))
    try:
        assert all(await asyncio.gather(*(write_and_look(str(n)) for n in range(50))))
    finally:
        sa.event.remove(sa.Engine, "commit", count)
    assert len(commits) == 1


async def test_one_that_fails_leaves_nothing_and_spoils_no_other(database, on_disk):
    writes = write(database, "a"), write(database, "b", "nonsense"), write(database, "c")
    first, failed, last = await asyncio.gather(*writes, return_exceptions=True)
    assert (first, type(failed), last) == (None, sa.exc.OperationalError, None)
    assert on_disk() == {"a", "c"}


async def test_when_sqlite_drops_the_transaction_all_who_were_in_it_are_told(database, on_disk):
    writes = write(database, "a"), write(database, "b", "ROLLBACK"), write(database, "c")
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert list(map(type, outcomes)) == [NotSaved, NotSaved, type(None)]
    assert on_disk() == {"c"}


@pytest.mark.parametrize("delay", [0, 0.001, 0.05])
async def test_a_cancelled_writer_makes_nobody_believe_a_lost_write(database, on_disk, delay):
    jobs = ("a", None), ("b", SLOW), ("c", None)
    tasks = {name: asyncio.create_task(write(database, name, then)) for name, then in jobs}
    await asyncio.sleep(delay)
    tasks["b"].cancel()
    outcomes = await asyncio.gather(*tasks.values(), return_exceptions=True)
    saved = {name for name, outcome in zip(tasks, outcomes, strict=True) if outcome is None}
    assert "c" in saved
    assert on_disk() - {"b"} == saved - {"b"}


async def test_a_refusal_that_rests_on_a_lost_write_is_not_given(database):
    async def refuse():
        async with database.write():
            raise Refusal("That is there already.")

    writes = write(database, "a"), refuse(), write(database, "b", "ROLLBACK")
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert list(map(type, outcomes)) == [NotSaved] * 3


async def test_a_commit_that_fails_costs_only_its_own_writers(database, on_disk):
    async with database.write() as connection:
        await connection.exec_driver_sql(
            "CREATE TABLE t (a REFERENCES facts DEFERRABLE INITIALLY DEFERRED)"
        )
        driver = (await connection.get_raw_connection()).driver_connection
    await driver.execute("PRAGMA foreign_keys = ON")
    with pytest.raises(sa.exc.IntegrityError, match="FOREIGN KEY"):
        await write(database, "a", "INSERT INTO t VALUES ('nothing')")
    await write(database, "b")
    assert on_disk() == {"b"}


async def test_the_queue_behind_a_locked_file_gives_up_together(database, tmp_path, monkeypatch):
    monkeypatch.setattr("winery.data.storage.sqlite_driver._QUEUE_TIMEOUT", 0.05)
    with closing(sqlite3.connect(tmp_path / "winery.db")) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        first, *rest = (asyncio.create_task(write(database, str(n))) for n in range(5))
        outcomes = await asyncio.gather(*rest, return_exceptions=True)
    assert list(map(type, outcomes)) == [NotSaved] * 4
    await first


async def test_closing_finishes_a_write_under_way_and_leaves_no_thread(database_url, on_disk):
    before = set(threading.enumerate())
    async with connect(database_url) as database:
        async with database.write() as connection:
            await connection.run_sync(migrate)
        late = asyncio.create_task(write(database, "late"))
        await asyncio.sleep(0)
    await late
    assert on_disk() == {"late"}
    await until(lambda: set(threading.enumerate()) <= before)

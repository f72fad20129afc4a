from contextlib import AsyncExitStack

import pytest
from sqlalchemy import inspect, text

from tests.released import SAMPLES, create_schema
from winery.data.installation import read_fact, write_fact
from winery.data.posts import insert_post
from winery.data.storage.connecting import sqlite_path
from winery.data.storage.database import connect, inspect_database, open_database
from winery.data.storage.migrate import migrate, revision_of, stored_schema
from winery.data.storage.sqlite_files import stored_revision
from winery.engine.errors import Refusal

pytestmark = pytest.mark.both_databases


def layout(connection):
    """Every table's columns, with their types and defaults, and its key and indexes."""
    found = inspect(connection)
    return {
        table: (
            {
                column["name"]: (str(column["type"]), column["nullable"], column["default"])
                for column in found.get_columns(table)
            },
            found.get_pk_constraint(table)["constrained_columns"],
            {index["name"]: index["column_names"] for index in found.get_indexes(table)},
        )
        for table in found.get_table_names()
    }


@pytest.mark.parametrize("sample", [None, *SAMPLES[1:]], ids=lambda path: path and path.stem)
async def test_migrating_the_oldest_schema_gives_a_new_one_and_each_release(database_url, sample):
    def layouts(connection):
        if sample:
            create_schema(connection, stored_revision(sample), sample)
        else:
            migrate(connection)
        made, revision = layout(connection), revision_of(connection)
        stored_schema(connection).drop_all(connection)
        create_schema(connection, revision)
        return made, layout(connection)

    async with connect(database_url) as database, database.write() as connection:
        made, migrated = await connection.run_sync(layouts)
    assert migrated == made


async def test_a_failed_transaction_leaves_nothing(database_url):
    async def write_then_fail():
        async with database.write() as connection:
            await write_fact(connection, "half", "done")
            raise ZeroDivisionError

    async with open_database(database_url) as database:
        with pytest.raises(ZeroDivisionError):
            await write_then_fail()
        async with database.read() as connection:
            assert await read_fact(connection, "half") is None


async def test_sqlite_is_created_with_its_folder_in_wal_mode(tmp_path):
    url = f"sqlite:///{tmp_path}/new folder/winery.db"
    async with open_database(url) as database, database.read() as connection:
        assert (await connection.exec_driver_sql("PRAGMA journal_mode")).scalar() == "wal"
        assert (await connection.exec_driver_sql("PRAGMA fullfsync")).scalar() == 1


async def test_what_is_not_a_database_is_refused_by_name(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)
    for url, sentence in [
        (f"sqlite:///{tmp_path}/notes.txt", r"notes.txt is damaged \(file is not a database"),
        ("winery.db", "must look like sqlite:///"),
    ]:
        with pytest.raises(Refusal, match=sentence):
            async with open_database(url):
                pass


async def test_another_programs_tables_are_named_by_inspection_and_at_the_start(database_url):
    async with connect(database_url) as database, database.write() as connection:
        await connection.exec_driver_sql("CREATE TABLE players (name TEXT)")
    for attempt in inspect_database(database_url), open_database(database_url).__aenter__():
        with pytest.raises(Refusal) as caught:
            await attempt
        assert str(caught.value) == (
            "The database holds another program's tables (players); "
            "give Winery an empty database of its own."
        )


@pytest.mark.parametrize("revisions", [["ae1027a6acf"], ["0003"], ["0010"], ["a1", "b2"], []])
async def test_another_programs_migrations_are_not_taken_for_winerys(database_url, revisions):
    async with connect(database_url) as database, database.write() as connection:
        await connection.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT)")
        for revision in revisions:
            await connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{revision}')")
    for attempt in inspect_database(database_url), open_database(database_url).__aenter__():
        with pytest.raises(Refusal) as caught:
            await attempt
        assert str(caught.value) == (
            "The database holds another program's tables (alembic_version); "
            "give Winery an empty database of its own."
        )
    async with connect(database_url) as database, database.read() as connection:
        tables = await connection.run_sync(lambda sync: inspect(sync).get_table_names())
    assert tables == ["alembic_version"]


async def test_a_newer_releases_database_is_named_by_inspection_and_at_the_start(database_url):
    async with open_database(database_url) as database, database.write() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    for attempt in inspect_database(database_url), open_database(database_url).__aenter__():
        with pytest.raises(Refusal, match="written by a newer release of Winery"):
            await attempt


async def test_an_old_sqlite_is_named_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    url = f"sqlite:///{tmp_path}/winery.db"
    for attempt in inspect_database(url), open_database(url).__aenter__():
        with pytest.raises(Refusal, match=r"needs 3\.35 or later"):
            await attempt
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("path", ["q.db?timeout=30", "${HOME}/w.db", "$HOME/w.db"])
async def test_a_mistaken_path_is_refused_and_nothing_is_made(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="A SQLite path cannot hold"):
        async with open_database(f"sqlite:///{path}"):
            pass
    assert list(tmp_path.iterdir()) == []


def test_a_home_folder_a_drivers_name_and_an_odd_file_already_there_are_taken(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    (odd := tmp_path / "${NAME}.db").touch()
    assert sqlite_path("sqlite+aiosqlite:///~/w.db") == tmp_path / "w.db"
    assert sqlite_path(f"sqlite:///{odd}") == odd
    assert sqlite_path(f"sqlite:///{tmp_path}/My%20Bots/#1.db") == tmp_path / "My%20Bots" / "#1.db"


async def test_reads_see_the_latest_write_and_one_that_outlasts_the_database_is_closed(
    tmp_path,
):
    count = text("SELECT count(*) FROM posts")
    url = f"sqlite:///{tmp_path}/winery.db"
    async with AsyncExitStack() as outlasting, open_database(url) as database:
        for written in (1, 2):
            async with database.write() as connection:
                await insert_post(connection, written, "race")
            async with database.read() as one, database.read() as two:
                assert one is not two
                assert [await one.scalar(count), await two.scalar(count)] == [written] * 2
        late = await outlasting.enter_async_context(database.read())
    assert [one.closed, two.closed, late.closed] == [True] * 3

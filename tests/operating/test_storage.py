import asyncio
from datetime import timedelta
from random import Random

import pytest
import sqlalchemy as sa

from tests.loopback.people import Person
from tests.loopback.process import running_bot
from tests.postgres import new_database
from tests.released import IN_PLAY, SAMPLES, as_released, create_schema, load_into, restored
from tests.room import Clock
from tests.stocked import spare_deals, stock_up
from winery.data.modes.daily import (
    FORTRESS_DAILY,
    Result,
    player_results,
    save_daily_once,
)
from winery.data.players.settings import load_player
from winery.data.storage.backup import back_up, restore
from winery.data.storage.copying import copy_database
from winery.data.storage.database import connect, open_database
from winery.data.storage.sqlite_files import stored_revision
from winery.data.tables import metadata
from winery.engine.errors import Refusal
from winery.engine.rules import FORTRESS
from winery.play import outbox
from winery.play.game.actions import Line
from winery.play.game.seats import act
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.daily.standings import record
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller, Services
from winery.play.server.day_post import enqueue_day_posts
from winery.play.server.settings import change_server


@pytest.mark.slow
@pytest.mark.both_databases
async def test_fifty_finish_while_the_recap_and_a_backup_run(database_url, tmp_path):
    clock, deal = Clock(), spare_deals(FORTRESS)[0]
    callers = [Caller(n, f"p{n}", server_id=1) for n in range(1, 51)]

    async def finish(caller):
        await record_visit(services, caller)
        await open_daily(services, caller, FORTRESS_DAILY)
        await act(services, caller, Line(deal.rating.line))

    async with open_database(database_url) as database:
        # With the clock stopped, unseeded ids would clash once in a thousand runs.
        services = Services(database, None, clock, Random(1))
        await record_visit(services, callers[0])
        await change_server(services, 1, channel_id=1, tells_wins=False)
        async with database.write() as connection:
            await save_daily_once(connection, FORTRESS_DAILY, clock().date(), deal)
            await record(
                connection, Result(1, "winery", clock().date() - timedelta(days=1), 1, won=True)
            )
        jobs = [enqueue_day_posts(services), enqueue_day_posts(services), *map(finish, callers)]
        if database_url.startswith("sqlite"):
            jobs += [
                asyncio.to_thread(back_up, tmp_path / "winery.db", tmp_path / f"{n}.db")
                for n in range(3)
            ]
        await asyncio.gather(*jobs)
        assert [send.kind for send in await outbox.due(services, 9)] == ["post day"]
        async with database.read() as connection:
            for caller in callers:
                assert (await player_results(connection, caller.id))[-1].points == 100


async def test_a_backup_is_taken_before_a_migration_and_can_be_restored(tmp_path):
    url = f"sqlite:///{tmp_path}/winery.db"
    async with connect(url) as database, database.write() as connection:
        await connection.run_sync(create_schema, "0004")
        await connection.exec_driver_sql("INSERT INTO players VALUES (7, NULL, 0, 0, 1, 0, NULL)")
    for _ in range(2):
        async with open_database(url):
            pass
    (backup,) = (tmp_path / "backups").iterdir()
    restore(backup, tmp_path / "new.db")
    assert stored_revision(tmp_path / "new.db") == "0004"
    url = f"sqlite:///{tmp_path}/new.db"
    async with (
        open_database(url) as database,
        database.read() as connection,
    ):
        assert (await load_player(connection, 7)).four_colour


@pytest.mark.both_databases
@pytest.mark.parametrize("sample", [*SAMPLES, *IN_PLAY], ids=lambda path: path.stem)
async def test_a_released_database_opens_with_every_value_it_had(sample, database_url):
    async with connect(database_url) as database, database.write() as connection:
        before = await connection.run_sync(load_into, sample)
    async with open_database(database_url) as database, database.read() as connection:
        now = await connection.run_sync(as_released, sample)
    for name, rows in before.items():
        assert rows or sample in IN_PLAY, f"the sample has nothing in {name}"
        kept = [{column: row[column] for column in rows[0]} for row in now[name]]
        assert (len(kept), [row for row in rows if row not in kept]) == (len(rows), []), name


async def test_everything_is_copied_to_postgresql_once(tmp_path, monkeypatch):
    async def rows(database):
        async with database.read() as connection:
            tables = metadata.sorted_tables
            return [sorted(map(repr, await connection.execute(sa.select(t)))) for t in tables]

    monkeypatch.setattr("winery.data.storage.copying._BATCH", 3)
    source, progress = restored(SAMPLES[-1], tmp_path), []
    async with new_database() as url, open_database(source) as old, open_database(url) as new:
        total = sum((await copy_database(old, new, lambda *at: progress.append(at))).values())
        assert progress[-1] == (total, total)
        with pytest.raises(Refusal, match="already holds data"):
            await copy_database(old, new, print)
        assert await rows(new) == await rows(old)


@pytest.mark.slow
async def test_a_running_bot_keeps_others_out_and_a_killed_one_does_not(discord, tmp_path, solver):
    await stock_up(f"sqlite:///{(path := tmp_path / 'winery.db')}")
    one = Person(discord, 1)
    async with running_bot(discord, tmp_path) as bot:
        board = await one.press(await one.slash("new", deal=1), "8♦")
        copy = back_up(path, tmp_path / "restore")
        await one.press(board, "2♥")
        for _ in ("with its lock", "with its lock deleted"):
            with pytest.raises(Refusal, match="Another Winery is using"):
                restore(copy, path)
            (tmp_path / "winery.db.lock").unlink(missing_ok=True)
        bot.process.kill()
        await bot.ended()
    async with running_bot(discord, tmp_path):
        assert (await one.slash("show")).alt == board.alt

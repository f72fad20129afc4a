"""The boards of a database from before the combined one, migrated on either engine."""

from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.released import SAMPLES, load_into
from tests.room import Clock
from winery.data.storage.database import connect, open_database
from winery.play.modes.daily.standings import Period, leaderboard
from winery.play.runtime.club import Caller, Club
from winery.play.server.day_post import claim_recaps

SERVER = 1456074443980800003


@pytest.mark.both_databases
async def test_it_keeps_every_value_and_gains_combined_totals(database_url):
    async with connect(database_url) as database, database.write() as connection:
        before = await connection.run_sync(load_into, SAMPLES[0])
    async with open_database(database_url) as database:
        async with database.read() as connection:
            for table, rows in before.items():
                assert set(await connection.execute(sa.select(table))) == rows, table.name
        club = Club(database, None, clock := Clock())
        for period in Period:
            page = await leaderboard(club, Caller(1, ""), None, period, clock().date(), SERVER)
            assert [(entry.name, entry.score) for entry in page.entries] == [("one", 100)]
        clock.time += timedelta(days=1)
        (recap,) = [one async for one in claim_recaps(club)]
        assert (recap.streak, [name for name, _ in recap.took_part]) == (1, ["one"])

"""The boards of a database from before the combined one, migrated on either engine."""

import json
from datetime import timedelta

import pytest

from tests.released import SAMPLES, load_into
from tests.room import Clock
from winery.data.storage.database import connect, open_database
from winery.play import outbox
from winery.play.calendar.days import Period
from winery.play.modes.daily.standings import leaderboard
from winery.play.runtime.services import Caller, Services
from winery.play.server.day_post import PostDay, current_day_post, enqueue_day_posts

SERVER = 1456074443980800003


@pytest.mark.both_databases
async def test_it_gains_combined_totals(database_url):
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(load_into, SAMPLES[0])
    async with open_database(database_url) as database:
        services = Services(database, None, clock := Clock())
        for period in Period:
            page = await leaderboard(services, Caller(1, ""), None, period, clock().date(), SERVER)
            assert [(entry.name, entry.score) for entry in page.entries] == [("one", 100)]
        clock.time += timedelta(days=1)
        await enqueue_day_posts(services)
        (post,) = [one for one in await outbox.due(services, 9) if one.kind == PostDay.kind]
        day_post = await current_day_post(services, **json.loads(post.subject))
        assert (day_post.streak, [name for name, _ in day_post.yesterday.results]) == (1, ["one"])

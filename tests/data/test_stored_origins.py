"""Where the games of earlier releases came from, migrated on either engine."""

import json

import pytest
import sqlalchemy as sa

from tests.released import create_schema
from winery.data.storage.database import connect, open_database
from winery.data.tables import games

DAY = "2026-03-02"
# Owner, mode, deal, number, day and difficulty; then level, daily and imported.
GAMES = [
    ((1, "solo", "a", None, None, "hard"), (9, None, True)),
    ((1, "challenge", "a", None, None, "hard"), (9, None, False)),
    ((1, "race", "b", None, None, "easy"), (7, None, False)),
    ((1, "solo", "b", None, None, "easy"), (7, None, False)),
    ((2, "solo", "b", None, None, None), (None, None, True)),
    ((1, "solo", "c", 5, None, "expert"), (10, None, False)),
    ((1, "solo", "d", None, None, "6"), (6, None, False)),
    ((1, "daily", "e", None, DAY, "gentle"), (1, "gentle", False)),
    ((1, "solo", "f", None, DAY, "2"), (2, "gentle", False)),
    ((1, "daily", "g", None, DAY, "expert"), (10, "winery", False)),
]


@pytest.mark.both_databases
async def test_each_game_gets_its_level_its_daily_and_whether_it_was_imported(database_url):
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(create_schema, "0019")
        for id_, ((*values, difficulty), _) in enumerate(GAMES):
            rating = json.dumps({"verdict": "winnable", "difficulty": difficulty})
            given = ", ".join("NULL" if one is None else repr(one) for one in (*values, rating))
            await connection.exec_driver_sql(
                "INSERT INTO games (id, owner_id, mode, deal, number, day, rating, rules, turns, "
                "undone, status, started_at, touched_at, undos, revision, seconds) "
                f"VALUES ({id_}, {given}, 'winery', '', '', 'won', 0, 0, 0, 0, 0)"
            )
    query = sa.select(*games.c["rating", "daily", "imported"]).order_by(games.c.id)
    async with open_database(database_url) as database, database.read() as connection:
        found = [(rating.level, *rest) for rating, *rest in await connection.execute(query)]
    assert found == [expected for _, expected in GAMES]

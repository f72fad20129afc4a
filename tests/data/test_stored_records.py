"""Levels, first attempts and announcements of schema 0021, migrated on either engine."""

import pytest
import sqlalchemy as sa

from tests.released import create_schema
from winery.data.records import Rating
from winery.data.storage.database import connect, open_database
from winery.data.tables import announced, games, levels

pytestmark = pytest.mark.both_databases


async def migrated(database_url, inserts, *queries):
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(create_schema, "0021")
        for insert in inserts:
            await connection.execute(sa.text(insert) if isinstance(insert, str) else insert)
    async with open_database(database_url) as database, database.read() as connection:
        return [list(map(tuple, await connection.execute(query))) for query in queries]


def game(id_, owner_id, deal, turns, status):
    values = {"id": id_, "owner_id": owner_id, "deal": deal, "turns": turns, "status": status}
    values |= {"rules": "winery", "undone": "", "state": '{"by_level":true}', "revision": 10}
    values |= {"rating": Rating("winnable", "AS>f 2S>f 3S>f", level=7)}
    untyped = dict.fromkeys(["started_at", "touched_at", "undos", "seconds"], 0)
    columns = [sa.column(name, games.c[name].type) for name in values]
    table = sa.table("games", *columns, *map(sa.column, untyped))
    return table.insert().values(values | untyped)


async def test_games_keep_their_place_in_stats_and_players_their_levels(database_url):
    inserts = [
        game(1, 1, "a", "", "given-up"),
        game(2, 1, "a", "8D>10 7S>10+AS>f", "playing"),
        game(3, 1, "a", "AS>f", "won"),
        game(4, 1, "b", "AS>f", "playing"),
        game(5, 2, "a", "AS>f 2S>f", "won"),
        "INSERT INTO levels VALUES (1, 'winery', 3, 1, 4)",
    ]
    figures = sa.select(*games.c["moves", "level", "par", "is_retry", "was_left"])
    stored = sa.select(*levels.c["player_id", "level", "wins"]).order_by(levels.c.player_id)
    assert await migrated(database_url, inserts, figures.order_by(games.c.id), stored) == [
        [
            (0, 7, 3, False, False),
            (3, 7, 3, False, True),
            (1, 7, 3, True, False),
            (1, 7, 3, False, False),
            (2, 7, 3, False, False),
        ],
        [(1, 3, 1), (2, 6, 0)],
    ]


async def test_each_announced_player_keeps_their_honour(database_url):
    inserts = [
        "INSERT INTO announcements VALUES (1, 9, 'week', '2026-03-02')",
        "INSERT INTO announcements VALUES (2, 9, 'week', '2026-03-09')",
        "INSERT INTO final_scores (server_id, period, first_day, player_id, points) "
        "VALUES (9, 'week', '2026-03-09', 6, 90)",
        "INSERT INTO announced (post_id, division, player_id, rank, score) VALUES "
        "(1, 0, 5, 2, 80), (1, -1, 5, 1, 80), (2, -1, 6, 1, 30), (2, 3, 6, 4, 90)",
    ]
    query = sa.select(*announced.c["player_id", "honour", "division", "rank", "score", "rise"])
    assert await migrated(database_url, inserts, query.order_by("player_id", "honour")) == [
        [
            (5, "podium", None, 2, 80, None),
            (5, "rising star", None, 1, 80, None),
            (6, "division", 3, 4, 90, None),
            (6, "rising star", None, 1, 90, 30),
        ]
    ]

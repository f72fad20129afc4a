"""The English that earlier releases stored, migrated on either engine."""

import json
from datetime import date

import pytest
import sqlalchemy as sa

from tests.released import IN_PLAY, load_into
from winery.data.posts import Post, load_post
from winery.data.server.moderation import RulingKind, latest_rulings
from winery.data.storage.database import connect, open_database
from winery.data.tables import challenges, entrants, games, members

pytestmark = pytest.mark.both_databases

SERVER = 7
RULINGS = {
    "voided Winery, 3 March 2026": (RulingKind.VOIDED, "winery", date(2026, 3, 3)),
    "restored Fortress, 31 December 2025": (RulingKind.RESTORED, "fortress", date(2025, 12, 31)),
    "voided Gentle, 10 May 2026": (RulingKind.VOIDED, "gentle", date(2026, 5, 10)),
    "excluded": (RulingKind.EXCLUDED, None, None),
    "let back in": (RulingKind.LET_BACK_IN, None, None),
}


async def store_as_released(url, *statements):
    async with connect(url) as database, database.write() as connection:
        await connection.run_sync(load_into, IN_PLAY[0])
        for statement in statements:
            await connection.exec_driver_sql(statement)


async def test_a_ruling_becomes_an_id_and_its_fields(database_url):
    await store_as_released(
        database_url,
        *(
            "INSERT INTO rulings (id, server_id, player_id, moderator_id, at, what) "
            f"VALUES ({id_}, {SERVER}, 1, 2, 0, '{what}')"
            for id_, what in enumerate(RULINGS)
        ),
    )
    async with open_database(database_url) as database, database.read() as connection:
        log = await latest_rulings(connection, SERVER, None, 10)
    assert [(one.what, one.daily, one.day) for one in log] == list(RULINGS.values())


async def test_a_forgotten_name_becomes_empty(database_url):
    await store_as_released(
        database_url,
        "INSERT INTO members (player_id, server_id, name) "
        f"VALUES (1, {SERVER}, 'Former player'), (2, {SERVER}, 'Former player two')",
    )
    names = sa.select(members.c.name).filter_by(server_id=SERVER).order_by(members.c.player_id)
    async with open_database(database_url) as database, database.read() as connection:
        assert list(await connection.scalars(names)) == ["", "Former player two"]


async def test_a_lesson_loses_its_remark_and_nothing_else(database_url):
    await store_as_released(database_url)
    async with open_database(database_url) as database, database.read() as connection:
        states = await connection.scalars(sa.select(games.c.state).filter_by(mode="lesson"))
    assert {tuple(json.loads(state)) for state in states} == {("lesson_id",)}


async def test_a_follow_ups_token_becomes_a_token_and_a_flag(database_url):
    await store_as_released(
        database_url,
        "INSERT INTO posts (id, mode, bot_can_edit, token, revision, shown) VALUES "
        "(1, 'race', true, 'one/follow-up', 0, 0), (2, 'race', true, 'two', 0, 0)",
    )
    async with open_database(database_url) as database, database.read() as connection:
        assert [await load_post(connection, id_) for id_ in (1, 2)] == [
            Post(1, "race", bot_can_edit=True, token="one", is_follow_up=True),
            Post(2, "race", bot_can_edit=True, token="two"),
        ]


async def test_a_teams_name_becomes_a_name_and_a_flag(database_url):
    await store_as_released(
        database_url,
        "INSERT INTO challenges (id, rules, deal, revision) "
        "VALUES (1, 'winery', '', 0), (2, 'winery', '', 0)",
        "INSERT INTO entrants "
        "(event_id, player_id, name, arrival, status, assisted, cards_home, moves, seconds) VALUES "
        "(1, 1, 'C+ and friends', 0, 'won', false, 52, 1, 1), "
        "(1, 2, 'Al and friends', 1, 'won', false, 52, 1, 1), "
        "(2, 1, 'C+', 0, 'won', false, 52, 1, 1)",
    )
    query = sa.select(challenges.c.id, entrants.c.name, challenges.c.by_team)
    query = query.where(challenges.c.id == entrants.c.event_id, challenges.c.id <= 2)
    async with open_database(database_url) as database, database.read() as connection:
        stored = set(map(tuple, await connection.execute(query)))
    assert stored == {(1, "C+", True), (1, "Al and friends", True), (2, "C+", False)}

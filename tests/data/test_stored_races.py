"""How a race's cards are stored and migrated, on either engine."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from tests.released import IN_PLAY, load_into
from winery.data.game.entrants import load_entrants
from winery.data.game.games import load_game
from winery.data.modes.race import (
    Race,
    load_race,
    load_race_deal,
    load_race_puzzles,
    save_race,
    save_race_cards_once,
    scheduled_without_cards,
)
from winery.data.storage.database import connect, open_database
from winery.data.tables import races
from winery.engine.rules import WINERY
from winery.play.modes.puzzle.rules import puzzle_in
from winery.play.modes.puzzle.sprint import SPRINT_TAPS
from winery.solver.calibration import spare_puzzles

pytestmark = pytest.mark.both_databases


async def race_and_a_game(connection, *, sprint):
    race_id = await connection.scalar(sa.select(races.c.id).filter_by(sprint=sprint))
    racer = (await load_entrants(connection, race_id))[0]
    return await load_race(connection, race_id), await load_game(connection, racer.game_id)


async def test_a_race_with_no_stored_deal_gets_its_racers_and_a_sprint_keeps_its_puzzles(
    database_url,
):
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(load_into, IN_PLAY[0])
        await connection.exec_driver_sql("UPDATE race_cards SET deal = NULL, rating = NULL")
    async with open_database(database_url) as database, database.read() as connection:
        race, game = await race_and_a_game(connection, sprint=False)
        deal = await load_race_deal(connection, race)
        assert (deal.cards, deal.rating) == (game.history.start, game.rating)
        sprint, game = await race_and_a_game(connection, sprint=True)
        puzzles = await load_race_puzzles(connection, sprint.id)
    assert [puzzle.taps for puzzle in puzzles] == SPRINT_TAPS
    assert puzzles[1] == puzzle_in(game)


async def test_a_sprint_keeps_the_first_puzzles_that_are_found_for_it(database_url):
    now, puzzles = datetime(2026, 3, 2, tzinfo=UTC), list(spare_puzzles(WINERY))
    race = Race(1, "BCDFGH", WINERY.id, None, wakes_at=now, scheduled_at=now)
    sprint = replace(race, id=2, sprint=True)
    async with open_database(database_url) as database, database.write() as connection:
        for one in (race, sprint):
            await save_race(connection, one)
        assert {one.id for one in await scheduled_without_cards(connection)} == {1, 2}
        for found in (puzzles[:3], puzzles[3:6]):
            await save_race_cards_once(connection, sprint.id, found)
        assert await load_race_puzzles(connection, sprint.id) == puzzles[:3]
        assert await scheduled_without_cards(connection) == [race]

"""On PostgreSQL, one transaction is held part-way until another has ended or waits for it."""

import asyncio
from datetime import date, timedelta
from functools import partial

import pytest
import sqlalchemy as sa

from tests.players import (
    FORTRESS_3,
    ONE,
    THREE,
    TWO,
    posted_challenge,
    running_race,
    start_coop,
    win_at_par,
)
from winery.data.modes.daily import Result
from winery.data.players.personal_data import everything_about
from winery.data.server.moderation import RulingKind
from winery.data.server.settings import update_server
from winery.engine.rules import FORTRESS
from winery.play.game.actions import Line
from winery.play.game.seats import act
from winery.play.modes.challenge import take_challenge
from winery.play.modes.daily.standings import record
from winery.play.modes.race import lobby
from winery.play.modes.race.starting import current_state
from winery.play.players.membership import record_visit
from winery.play.players.personal_data import erase
from winery.play.server.champions import decide_champions
from winery.play.server.divisions import place_player
from winery.play.server.moderation import rule

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("database_url", ["postgresql"], indirect=True),
]

SUNDAY = date(2026, 3, 1)
WAITING = sa.text(
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE datname = current_database() AND wait_event_type = 'Lock'"
)


@pytest.fixture
def overlap(services, monkeypatch):
    async def overlap(first, held_at, second):
        """`first` is held as it calls the function named `held_at`."""
        module, _, name = held_at.rpartition(".")
        original, others = getattr(__import__(module, fromlist=[name]), name), []

        async def held(*arguments, **options):
            if not others:
                others.append(asyncio.create_task(second()))
                while not others[0].done():
                    async with services.database.read() as connection:
                        if await connection.scalar(WAITING):
                            break
            return await original(*arguments, **options)

        monkeypatch.setattr(held_at, held)
        await first()
        await others[0]

    return overlap


async def last_week(services):
    for caller in (ONE, TWO):
        await record_visit(services, caller)
    for caller in (ONE, TWO):
        async with services.database.write() as connection:
            await record(connection, Result(caller.id, "winery", SUNDAY, 1, True, points=caller.id))


async def drawing(services):
    await last_week(services)

    async def first_daily():
        async with services.database.write() as connection:
            await place_player(connection, ONE.id, SUNDAY + timedelta(days=1), services.now())

    return first_daily, "winery.data.server.divisions.replace_places"


async def crowning(services):
    await last_week(services)
    async with services.database.write() as connection:
        await update_server(connection, 9, channel_id=5)
    services.now.time += timedelta(hours=7)
    return partial(decide_champions, services), "winery.data.server.champions.replace_table"


async def ruling(services):
    await last_week(services)
    return partial(
        rule, services, ONE, TWO.id, RulingKind.EXCLUDED
    ), "winery.data.server.moderation.log_ruling"


async def starting(services):
    race_id = (await lobby.open_lobby(services, ONE, FORTRESS, 7)).race.id
    for caller in (TWO, THREE):
        await lobby.join(services, caller, race_id)
    return partial(lobby.start, services, ONE, race_id), "winery.play.modes.race.starting.deal_to"


async def racing(services):
    await running_race(services, ONE, TWO)
    return partial(win_at_par, services, TWO), "winery.play.modes.race.progress.record_progress"


async def ending_a_race(services):
    race_id = await running_race(services, ONE, TWO)
    await win_at_par(services, ONE)
    services.now.time += timedelta(minutes=5)
    return partial(current_state, services, race_id), "winery.play.modes.race.progress.save_entrant"


async def joining_a_coop(services):
    game = (await start_coop(services, ONE, FORTRESS, None, 7, False)).game
    move = partial(act, services, TWO, Line(game.rating.line.split()[0]), game.id)
    return move, "winery.play.modes.coop.enrol"


async def winning_a_challenge(services):
    await take_challenge(services, TWO, (await posted_challenge(services)).id)
    win = partial(act, services, TWO, Line(FORTRESS_3))
    return win, "winery.data.game.entrants.save_entrant"


@pytest.mark.parametrize(
    "writing",
    [
        drawing,
        crowning,
        ruling,
        starting,
        racing,
        ending_a_race,
        joining_a_coop,
        winning_a_challenge,
    ],
)
async def test_both_succeed_and_nothing_of_the_player_is_left(services, overlap, writing):
    await overlap(*await writing(services), partial(erase, services, TWO))
    async with services.database.read() as connection:
        kept = await everything_about(connection, TWO.id)
    assert {table: rows for table, rows in kept.items() if rows} == {}


async def test_a_racer_may_press_join_again_as_the_race_starts(services, overlap):
    start, held_at = await starting(services)
    race_id = start.args[-1]
    await overlap(start, held_at, partial(lobby.join, services, TWO, race_id))
    racers = (await current_state(services, race_id)).entrants
    assert [one.player_id for one in racers if one.game_id] == [1, 2, 3]

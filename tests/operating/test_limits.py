from dataclasses import replace
from datetime import timedelta
from itertools import product

import pytest

from tests.loopback.people import Person
from tests.room import Clock
from winery.bot.client import Admission
from winery.bot.display.controls import Act, Control
from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS
from winery.play.runtime.services import Services
from winery.play.runtime.startup import CrashLoopGuard
from winery.solver.client import SolverBusy
from winery.token_bucket import TokenBucket


def test_taps_are_limited_far_above_real_play_and_for_that_player_only():
    door = Admission()
    assert not any(door.why_not(1, 9, tenth / 5) for tenth in range(5000))
    refusals = [door.why_not(1, 9, 2000) for _ in range(700)]
    assert 599 <= refusals.count(None) <= 601
    assert "faster than anyone plays" in refusals[-1]
    assert door.why_not(2, 9, 2000) is door.why_not(1, 9, 2001) is None


def test_an_allowance_forgets_players_who_have_gone():
    allowance = TokenBucket(most=10, a_second=1)
    for player in range(50_000):
        allowance.spend(player, 1, now=player)
    assert len(allowance._full_at) <= 10_000


def test_solver_time_is_limited_for_each_player(solver, monkeypatch):
    monkeypatch.setattr(solver, "_seconds", TokenBucket(most=1e-9, a_second=1e-9))
    solver.submit("solve", deal(FORTRESS, 3), player=1).result()
    with pytest.raises(SolverBusy, match="very busy"):
        solver.submit("solve", deal(FORTRESS, 3), player=1)
    assert solver.submit("solve", deal(FORTRESS, 3), player=2).result().line


async def test_open_games_are_limited_by_the_day(room, one, monkeypatch):
    monkeypatch.setattr("winery.play.game.creating.MOST_OPEN", 2)
    answers = [await one.slash("new", deal=1) for _ in range(3)]
    assert "2 games unfinished" in answers[2].text
    await room.wait(days=1)
    assert (await one.slash("new", deal=1)).files


@pytest.mark.parametrize("shards", [1, 16])
async def test_a_day_of_crashes_stays_far_below_1000_logins(migrated_url, shards):
    clock, logins = Clock(), 0
    end = clock.time + timedelta(days=1)
    async with open_database(migrated_url) as database:
        starts = CrashLoopGuard(Services(database, None, clock), None, shards)
        while clock.time < end:
            clock.time += timedelta(seconds=await starts.begin() + 1)
            logins += shards
    assert 200 < logins < 500


async def test_a_read_only_database_says_that_the_move_was_not_saved(discord, connected, caplog):
    one = Person(discord, 1)
    board = await one.slash("new", deal=1)
    async with connected.services.database.write() as connection:
        await connection.exec_driver_sql("PRAGMA query_only = ON")
    assert "was not saved" in (await one.press(board, "8♦")).text
    assert "readonly" in caplog.text
    caplog.clear()


@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.slow)])
async def test_no_forged_id_crashes_or_changes_someone_elses_game(discord, connected, step):
    """Every seventh id still includes each action twice, and every target and detail."""
    owner, forger = Person(discord, 1), Person(discord, 2)
    board = await owner.slash("new", deal=1)
    game = Control.read(board.button("More")["custom_id"]).subject
    details = ["", "8D>10", "99999999999", "fortress x", "winery all global " + "9" * 50]
    forgeries = list(product(Act, (0, game, 2**63 - 1), details))[::step]
    for index, (act, target, detail) in enumerate(forgeries):
        custom_id = Control(act, target, 0, detail).id
        shown = await replace(forger, id=2 + index).click(board, custom_id)
        assert "went wrong" not in str(shown), custom_id
    assert (await owner.slash("show")).alt == board.alt

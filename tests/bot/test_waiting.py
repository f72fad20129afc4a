"""What a player sees while the solver works for them, and what it does before they ask."""

import os
import signal
from concurrent.futures import Future
from contextlib import contextmanager

import pytest

from tests.known import winning_line
from tests.loopback.people import Person, answer
from tests.loopback.process import until
from winery.data import tables
from winery.data.game.games import load_player_and_game

SEARCHING = "⏳ I am still searching. The answer will come by itself."


@contextmanager
def stopped(solver):
    solver._cache.clear()
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)


@pytest.fixture
def discord(discord, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 1)
    return discord


async def told(discord, exchange):
    await until(lambda: exchange.told_why_after)
    return [*discord.messages.values()][-1]


@pytest.mark.slow
async def test_a_daily_at_a_first_start_says_why_in_the_players_language_and_then_comes(
    connected, discord, solver, monkeypatch
):
    monkeypatch.setattr(solver, "warmed", Future())
    with stopped(solver):
        asked = await Person(discord, 1, locale="de").start("daily", game="fortress")
        note = await told(discord, asked)
    assert note.private
    assert note.text == (
        "⏳ Ich bin gerade erst gestartet und bereite meinen Solver vor, was eine Minute dauern "
        "kann. Die Antwort kommt von selbst."
    )
    board = await answer(asked)
    assert (board.id, len(board.files)) == (note.id, 1)


@pytest.mark.slow
@pytest.mark.parametrize("moves_on", [False, True])
async def test_a_slow_hint_replaces_its_board_but_no_newer_screen(
    connected, discord, solver, moves_on
):
    one = Person(discord, 1)
    board = await one.press(await one.slash("new", deal=1), "8♦")
    with stopped(solver):
        asked = await one.start_press(board, "Hint")
        note = await told(discord, asked)
        newer = await one.press(board, "More") if moves_on else None
    hint = await answer(asked)
    assert (note.text, note.private) == (SEARCHING, True)
    assert "Winnable" in hint.text
    assert (discord.messages[board.id], hint.private) == (newer or hint, moves_on)
    await until(lambda: note.id not in discord.messages)


@pytest.mark.slow
async def test_a_win_is_reviewed_before_anyone_asks_and_that_is_no_help(room, one, monkeypatch):
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    await room.chore()
    async with room.services.database.read() as connection:
        _, game = await load_player_and_game(connection, one.id, None)
        assert not game.assisted
        assert (await connection.execute(tables.help_given.select())).all() == []
    searched = []
    monkeypatch.setattr(room.solver.worker, "run", lambda *job: searched.append(job))
    assert len((await one.press(won, "Review")).files) == 1
    assert searched == []


@pytest.mark.slow
@pytest.mark.newcomers
async def test_a_hint_is_searched_for_while_its_cost_is_read(room, one, monkeypatch):
    await one.slash("new", deal=1)
    board = await one.slash("move", moves="8D>10 2H>3 6D>a")  # This leaves par.
    room.solver._cache.clear()
    question = await one.press(board, "Hint")
    await room.chore()
    async with room.services.database.read() as connection:
        assert (await connection.execute(tables.help_given.select())).all() == []
    searched = []
    monkeypatch.setattr(room.solver.worker, "run", lambda *job: searched.append(job))
    await one.press(question, "Hint anyway")
    async with room.services.database.read() as connection:
        _, game = await load_player_and_game(connection, one.id, None)
    assert (searched, game.hint.step, game.assisted) == ([], 1, True)

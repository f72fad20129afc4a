"""Faults, against the bot as a separate process."""

import asyncio
import os
import re
import resource
import signal
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.people import Person, answer
from tests.loopback.process import TIMEOUT, launch, running_bot, until
from tests.stocked import stock_up
from winery.bot.display.controls import Control
from winery.data.storage.sqlite_files import integrity_problem

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and Linux's signals")


@pytest.fixture(autouse=True)
async def quiet(migrated_url, solver):
    await stock_up(migrated_url)


def workers_of(bot):
    tasks = Path(f"/proc/{bot.process.pid}/task").glob("*/children")
    return [int(pid) for task in tasks for pid in task.read_text().split()]


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "(zombie)" not in status.read_text()


def query(folder, sql):
    with closing(sqlite3.connect(folder / "winery.db")) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.mark.slow
async def test_killed_at_random_under_load_it_keeps_every_move_a_player_saw(discord, tmp_path):
    random, people, seen = Random(1), [Person(discord, n) for n in range(1, 9)], {}

    def moves_seen():
        return sum(revision for revision, _ in seen.values())

    async def play(person):
        board = await person.slash("show")
        while True:
            seen[person.id] = Control.read(board.button("More")["custom_id"]).revision, board.alt
            cards = [label for label in board.enabled if re.fullmatch(r"\w+[♣♦♥♠]", label)]
            undo = not cards or ("Undo" in board.enabled and random.random() < 0.4)
            board = await person.press(board, "Undo" if undo else random.choice(cards))

    for _ in range(5):
        async with running_bot(discord, tmp_path) as bot:
            for person in people:
                board = await (person.slash("show") if seen else person.slash("new", deal=3))
                revision = Control.read(board.button("More")["custom_id"]).revision
                last, alt = seen.get(person.id, (0, board.alt))
                assert (revision, board.alt) == (last, alt) or revision == last + 1
            playing = [asyncio.create_task(play(person)) for person in people]
            enough = moves_seen() + random.randint(21, 50)
            await until(lambda enough=enough: moves_seen() >= enough)
            workers = workers_of(bot)
            bot.process.kill()
            await bot.ended()
            await asyncio.sleep(0.1)  # An answer that still arrives only makes the check stricter.
            for task in playing:
                task.cancel()
        assert integrity_problem(tmp_path / "winery.db") is None
    assert moves_seen() > 20
    await until(lambda: not any(map(is_running, workers)))


@pytest.mark.slow
async def test_sigterm_finishes_what_is_in_flight_and_leaves_no_worker(discord, tmp_path):
    one = Person(discord, 1)
    no_hurry = {"winery.bot.hosting.live._GRACE": TIMEOUT}
    async with running_bot(discord, tmp_path, patches=no_hurry) as bot:
        board = await one.slash("new", deal=1)
        (worker,) = await until(lambda: workers_of(bot))
        os.kill(worker, signal.SIGSTOP)
        hint = await one.start_press(await one.press(board, "Hint"), "Hint anyway")
        await until(lambda: hint.kind)
        bot.process.terminate()
        await until(lambda: "Stopping" in bot.output)
        assert "restarting" in (await Person(discord, 2).slash("new")).text
        os.kill(worker, signal.SIGCONT)
        await until(hint.answer.done)
        assert "Winnable" in (await answer(hint)).text
        assert await bot.ended() == 0
    assert not is_running(worker)
    assert "Traceback" not in bot.output


@pytest.mark.slow
async def test_discords_troubles_and_a_dead_worker_lose_nothing(discord, tmp_path):
    one = Person(discord, 1, guild=None, user_install=True)
    async with running_bot(discord, tmp_path) as bot:
        board = await one.slash("new", deal=1)
        await discord.drop_connection()
        board = await one.press(board, "8♦")
        assert (discord.logins, discord.resumes) == (1, 1)
        for status, card, moves in ((429, "2♥", 2), (500, "8♠", 3)):
            discord.fail("callback", status)
            board = await one.press(board, card)
            assert f"{moves} moves" in board.text
        discord.fail("callback", 404, 10062)
        await one.start_press(board, "7♠")
        await until(lambda: "not delivered" in bot.output)
        assert "5 moves" in (await one.press(board, "7♠")).text
        os.kill(*workers_of(bot), signal.SIGKILL)
        hint = await one.start_press(await one.slash("hint"), "Hint anyway")
        await until(hint.answer.done)
        assert "Winnable" in (await answer(hint)).text
    assert "ERROR" not in bot.output
    assert "token-" not in bot.output


@pytest.mark.slow
async def test_on_a_full_disk_the_player_is_told_and_play_resumes_once_there_is_room(
    discord, tmp_path
):
    one = Person(discord, 1)
    async with running_bot(discord, tmp_path) as bot:
        board = await one.slash("new", deal=1)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (3000, resource.RLIM_INFINITY))
        refusal = await one.press(board, "8♦")
        assert refusal.private
        assert "was not saved" in refusal.text
        assert f"Error {refusal.text.split('`')[1]}" in bot.output
        assert (await one.slash("show")).alt == board.alt
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert "1 move" in (await one.press(board, "8♦")).text


async def test_a_database_from_a_newer_release_is_refused_untouched(discord, tmp_path):
    query(tmp_path, "UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / "winery.db").read_bytes()
    async with launch(discord, tmp_path, DISCORD_TOKEN=TOKEN) as bot:
        assert await bot.ended() == 2
    (line,) = bot.output.splitlines()
    assert "newer release" in line
    assert (tmp_path / "winery.db").read_bytes() == before
    assert not discord.requests


@pytest.mark.slow
async def test_a_crash_loop_waits_before_it_connects_and_a_clean_stop_ends_that(discord, tmp_path):
    query(tmp_path, f"INSERT INTO facts VALUES ('starts None', '9 {time.time()}')")
    async with launch(discord, tmp_path, DISCORD_TOKEN=TOKEN) as bot:
        await until(lambda: "waiting 80 s" in bot.output)
        bot.process.terminate()
        assert (await bot.ended(), discord.logins) == (0, 0)
    async with running_bot(discord, tmp_path) as bot:
        assert "waiting" not in bot.output


@pytest.mark.parametrize(
    ("limit", "patches"),
    [
        (20, {"winery.bot.client.MOST_IN_FLIGHT": 20}),
        (200, {}),
    ],
)
@pytest.mark.slow
async def test_in_a_flood_everyone_is_answered_or_told_that_it_is_busy(
    discord, tmp_path, limit, patches
):
    """The database is locked until all have been acknowledged, so nobody finishes early."""
    waits_for_the_lock = {
        "winery.data.storage.sqlite_driver._QUEUE_TIMEOUT": TIMEOUT,
        "winery.data.storage.sqlite_driver._LOCK_TIMEOUT": TIMEOUT,
    }
    async with running_bot(discord, tmp_path, patches=patches | waits_for_the_lock):
        with closing(sqlite3.connect(tmp_path / "winery.db", timeout=TIMEOUT)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            flood = [await Person(discord, n).start("new", deal=1) for n in range(1, limit + 51)]
            await until(lambda: all(exchange.kind for exchange in flood))
        assert [exchange.kind for exchange in flood].count(5) == limit
        await until(lambda: all(exchange.answer.done() for exchange in flood))
        answers = [await answer(exchange) for exchange in flood]
    assert sum("very busy" in shown.text for shown in answers) == 50

"""Random play across every mode.

For a longer run, or to repeat one: `MONKEY_SEEDS=20 MONKEY_FIRST_SEED=100 pytest tests/monkey`.
"""

import logging
import os
from traceback import format_exc

import pytest

from tests.monkey.head_start import head_start
from tests.monkey.monkey import Monkey
from tests.room import Room
from winery.data.game.games import ModeName, Status
from winery.play.players.fingerprints import installation_secret

FIRST_SEED = int(os.environ.get("MONKEY_FIRST_SEED", "1"))
SEEDS = int(os.environ.get("MONKEY_SEEDS", "3"))
SPARE_SEEDS = 10
"""Played only while something is unreached, since any change to the bot changes every walk."""
STEPS = 200


async def play(monkey, seed, caplog, faults, steps=STEPS):
    """Adds to `faults` the first of each name, with the steps that led to it."""
    for step in range(steps):
        logged = len(caplog.records)
        try:
            found = await monkey.step()
        except Exception:
            found = [("a step raised", format_exc())]
        errors = [record for record in caplog.records[logged:] if record.levelno >= logging.ERROR]
        found += [("an error was logged", caplog.handler.format(record)) for record in errors]
        for name, detail in found:
            lines = [f"{name}: seed {seed}, step {step}", *monkey.steps[-12:], f"=> {detail}"]
            faults.setdefault(name, "\n  ".join(lines))


@pytest.mark.newcomers
async def test_a_short_walk_breaks_no_promise(room, caplog):
    monkey, faults = Monkey(room, FIRST_SEED), {}
    await installation_secret(room.services)
    await head_start(room, monkey.players)
    await monkey.inspect(answers_player=False)
    await play(monkey, FIRST_SEED, caplog, faults, steps=60)
    assert "\n\n".join(faults.values()) == ""


@pytest.mark.slow
async def test_random_play_breaks_no_promise(solver, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 600)
    # Without advice and boards that they recognise, the checks would pass whatever was sent.
    goals = {"advice", "a board", "unseen cards"}
    goals |= {("mode", mode) for mode in ModeName} | {("status", status) for status in Status}
    faults, reached = {}, set()
    for count, seed in enumerate(range(FIRST_SEED, FIRST_SEED + SEEDS + SPARE_SEEDS), 1):
        async with Room(f"sqlite:///{tmp_path}/{seed}.db", solver) as room:
            monkey = Monkey(room, seed)
            await installation_secret(
                room.services
            )  # Now, so that the dailies follow from the seed.
            if count % 3 == 2:
                await head_start(room, monkey.players)
                await monkey.inspect(answers_player=False)
            await play(monkey, seed, caplog, faults)
        goals |= set(monkey.commands)
        reached |= set(+monkey.used)
        if count >= SEEDS and goals <= reached:
            break
    if faults:
        pytest.fail("\n\n".join(faults.values()), pytrace=False)
    assert goals - reached == set()

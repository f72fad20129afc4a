"""A release's database with a game of every mode in mid-play, and how each game went on.

`python -m tests.compatibility.in_play COMMIT` records the release that is checked out. It saves the
database and its daily backup, plays the remaining steps, and saves the answer to each. Never change
or remove a record.
"""

import asyncio
import json
import shutil
import sys
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import discord

from tests.dailies import begin
from tests.loopback.discord import TOKEN, Discord
from tests.loopback.launch import redirections
from tests.loopback.people import Person
from tests.loopback.process import TIMEOUT, until
from tests.losing import lose_a_game, wait_for_second_chances
from tests.organising import champions_role
from tests.players import losing_game
from tests.released import play_last_week, restored
from tests.room import Clock, Room
from tests.timed import run_game_clocks
from winery.bot.client import Winery
from winery.data.storage.backup import back_up, back_up_daily
from winery.data.storage.database import open_database
from winery.play.runtime.services import Services
from winery.solver.client import Solver
from winery.solver.kernel.jobs import find_fork

FOLDER = Path(__file__).parent / "released"


async def leave_every_mode_in_play(room):
    """Gives the steps that remain: a player's button or command, or a wait."""
    steps = []

    def later(name, person, **step):
        steps.append({"name": name, "player": person.id, **step})

    def press_later(name, person, shown, label):
        later(name, person, button=shown.button(label)["custom_id"])

    async def play_half(name, person):
        line = (await person.par_line()).split()
        await person.slash("move", moves=" ".join(line[:10]))
        later(name, person, command="move", options={"moves": " ".join(line[10:])})

    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    boss = room.guild.create_role("boss", permissions=powers)
    await champions_role(room.join("owner", roles=[boss]))
    await play_last_week(room, room.join("manager", roles=[boss]), room.join("champion"))

    person = room.join("solo")
    board = await person.press(await person.slash("new", deal=1), "8♦", "2♥", "Undo")
    press_later("solo", person, board, "Redo")

    await begin(person := room.join("daily"))
    await play_half("daily", person)
    await (person := room.join("practice")).slash("daily", game="fortress", date="yesterday")
    await play_half("practice", person)

    await (poster := room.join("poster")).slash("new", game="fortress", difficulty="easy")
    post = await poster.press(await poster.play_par(), "Challenge")
    await (person := room.join("taker")).press(post, "Beat it")
    await play_half("challenge", person)

    person = room.join("learner")
    await person.press(await person.slash("learn"), "A♠", "2♠", "3♠", "Next lesson")
    later("lesson", person, command="show", options={})
    later("next lesson", person, command="learn", options={})
    person = room.join("beginner")
    board = await person.press(await person.slash("learn"), "A♠", "2♠")
    press_later("lesson finished", person, board, "3♠")

    await (person := room.join("puzzler")).slash("puzzle")
    await person.press(await person.play_par(), "Next puzzle")
    later("puzzle", person, command="show", options={})
    later("puzzle solved", person, command="move", options={"moves": await person.par_line()})
    later("puzzle stats", person, command="stats", options={})
    await (person := room.join("daily puzzler")).press(
        await person.slash("puzzle"), "Today's puzzle"
    )
    later("daily puzzle", person, command="move", options={"moves": await person.par_line()})

    await lose_a_game(person := room.join("loser"))
    await wait_for_second_chances(room, hours=1)
    await person.slash("puzzle", kind="second-chance")
    later("second chance", person, command="show", options={})
    answer = find_fork(losing_game()[2]).answer.code
    later("second chance solved", person, command="move", options={"moves": answer})

    person = room.join("klondiker")
    board = await person.press(await person.slash("new", game="klondike", deal=1), "A♠", "J♠")
    press_later("face-down cards", person, board, "Draw")

    await (person := room.join("lone sprinter")).slash("puzzle", kind="sprint")
    await person.press(await person.play_par(), "Next puzzle")
    later("sprint alone", person, command="show", options={})
    later("sprint alone solved", person, command="move", options={"moves": await person.par_line()})

    one, two = room.join("mover"), room.join("next mover")
    board = await two.press(await one.slash("coop", deal=1, take_turns=True), "8♦")
    press_later("out of turn", two, board, "2♥")
    press_later("coop", one, board, "2♥")

    one, two = room.join("racer"), room.join("rival")
    await one.press(await two.press(await one.slash("race", game="fortress"), "Join"), "Start")
    await room.tick(seconds=5)
    await play_half("race", two)

    one, two = room.join("sprinter"), room.join("other sprinter")
    lobby = await two.press(await one.slash("race"), "Join")
    await one.choose(await one.press(lobby, "More"), "Sprint")
    post = await room.tick(await one.press(lobby, "Start"), seconds=5)
    await one.press(await one.play_par(), "Next puzzle")
    later("sprint", one, command="show", options={})
    later("sprint solved", one, command="move", options={"moves": await one.par_line()})

    await (person := room.join("voter")).vote(await person.slash("coop", deal=3, vote=True), "A♥")
    steps.append({"name": "the vote closes and the sprint ends", "wait": 181})
    later("vote", person, command="show", options={})
    press_later("sprint result", one, post, "Refresh")
    return steps


async def answers(record, url, solver, loopback):
    """What a bot started on this database says to each of the record's steps."""
    clock, said = Clock(), {}
    clock.time = datetime.fromisoformat(record["time"])
    async with (
        open_database(url) as database,
        Winery(Services(database, solver, clock, Random(1))) as bot,
    ):
        running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: loopback.shards or running.done())
        for step in record["steps"]:
            if "wait" in step:
                clock.time += timedelta(seconds=step["wait"])
                await run_game_clocks(bot.services)
                continue
            person = Person(loopback, step["player"], record["channel"], record["server"])
            if "button" in step:
                shown = await person.click(await person.slash("help"), step["button"])
            else:
                shown = await person.slash(step["command"], **step["options"])
            said[step["name"]] = shown.text.splitlines()
        await bot.admission.close(TIMEOUT)
    await running
    return said


async def fill_database(path, solver):
    async with Room(f"sqlite:///{path}", solver) as room:
        steps = await leave_every_mode_in_play(room)
        place = {"channel": room.channel.id, "server": room.guild.id}
        return {"time": room.clock().isoformat(), **place, "steps": steps}


async def write_record(commit):
    with TemporaryDirectory() as folder, Solver() as solver:
        path = Path(folder) / "winery.db"
        # In a task of its own, or simcord would go on intercepting this one's requests.
        record = await asyncio.create_task(fill_database(path, solver))
        sample = back_up(path, FOLDER / f"{commit}-in-play.sqlite")
        daily = await back_up_daily(f"sqlite:///{path}", date.fromisoformat(record["time"][:10]))
        shutil.copy(daily, FOLDER / f"{commit}-in-play.sql.xz")
        async with Discord() as loopback:
            for redirection in redirections(loopback.address):
                setattr(*redirection)
            url = restored(sample, Path(folder) / "copy")
            record["answers"] = await answers(record, url, solver, loopback)
        text = json.dumps(record, indent=1, ensure_ascii=False) + "\n"
        sample.with_suffix(".steps").write_text(text, "utf-8")


if __name__ == "__main__":
    asyncio.run(write_record(sys.argv[1]))

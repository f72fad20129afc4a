"""Samples of what released versions stored, and the way to make the next one.

After a release that changes the schema, run `python -m tests.released` and commit what it writes.
Never change or remove a sample.
"""

import asyncio
import json
import shutil
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import sqlalchemy as sa
from alembic import command

from tests.dailies import win
from tests.room import Room
from tests.stocked import spare_deals
from winery.data.playing.puzzles import add_puzzle
from winery.data.playing.stock import add_stock
from winery.data.storage.backup import back_up, looking_into, stored_revision
from winery.data.storage.migrate import configuration
from winery.engine.rules import WINERY
from winery.solver.client import Solver
from winery.solver.spare_puzzles import spare_puzzles

FOLDER = Path(__file__).parent / "data" / "released"
SAMPLES = sorted(FOLDER.glob("*.sqlite"))


def restored(backup, folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(backup, folder / "winery.db")
    return f"sqlite:///{folder}/winery.db"


def load_into(connection, sample):
    """Into the schema that it was written with, on either engine. Gives what each table holds."""
    command.upgrade(configuration(connection), stored_revision(sample))
    old = sa.MetaData()
    old.reflect(connection, only=lambda name, _: name != "alembic_version")
    with looking_into(sample) as source:
        for table in old.sorted_tables:
            if rows := source.execute(sa.select(table)).mappings().all():
                connection.execute(table.insert(), list(map(dict, rows)))
    return {table: set(connection.execute(sa.select(table))) for table in old.sorted_tables}


async def play_last_week(room, manager, player):
    """With a ruling, a day's post, a champion and something in stock."""
    room.clock.time -= timedelta(days=8)
    await manager.press(await manager.slash("setup"), "Use this channel")
    cheat = room.join("cheat")
    for person in (player, cheat):
        await win(person)
    await manager.choose(await manager.slash("moderate", player=cheat.actor), "Void")
    await manager.press(await manager.slash("moderate", player=cheat.actor), "Exclude")
    await room.wait(days=7)
    await win(player)
    await room.wait(days=1)
    await room.recaps()
    await player.press(await player.slash("puzzle"), "Today's puzzle")
    async with room.club.database.write() as connection:
        spare = spare_puzzles(WINERY)[-1]
        await add_puzzle(connection, 1, spare.taps, spare)
        ready = spare_deals(WINERY)[-1]
        await add_stock(connection, WINERY, ready.number, ready.rating)


async def play_every_mode(room):
    """Gives buttons that are left on show: who presses, and what the answer must say."""
    boss = room.guild.create_role("boss", permissions=discord.Permissions(manage_guild=True))
    one, two, gone = room.join("one", roles=[boss]), room.join("two"), room.join("gone")
    await play_last_week(room, one, two)
    await win(gone)
    await gone.press(await gone.slash("mydata"), "Erase my data", "Erase for good")
    daily = await one.press(await win(one), "Name me on the global board")
    await one.slash("new", game="fortress")
    await room.chore()
    challenge = await one.press(await one.slash("move", moves=await one.par_line()), "Challenge")
    race = await one.press(await two.press(await one.slash("race"), "Join"), "Start")
    await room.tick(seconds=5)
    await two.slash("move", moves=await two.par_line())
    await room.tick(seconds=180)
    await two.vote(await one.slash("coop", deal=3, vote=True), "A♥")
    await one.slash("learn")
    await one.slash("puzzle")
    await one.slash("new", game="freecell", deal=1)
    await one.slash("settings", timezone="Asia/Kolkata")
    coop = await two.press(await one.slash("coop", deal=1), "8♦")
    solo = await two.press(await two.slash("new", deal=1), "8♦", "2♥", "Undo", "Hint")
    left = [
        (two, solo, "Redo", "2 moves · assisted"),
        (one, coop, "2♥", "Last move by"),
        (two, challenge, "Beat it", "I did this in"),
        (one, race, "Refresh", "two wins!"),
        (one, daily, "Share", "right on par"),
    ]
    return [
        {
            "player": who.id,
            "channel": room.channel.id,
            "id": shown.button(label)["custom_id"],
            "says": says,
        }
        for who, shown, label, says in left
    ]


async def write_sample():
    with TemporaryDirectory() as folder, Solver() as solver:
        path = Path(folder) / "winery.db"
        async with Room(f"sqlite:///{path}", solver) as room:
            buttons = await play_every_mode(room)
        sample = back_up(path, FOLDER / f"schema-{stored_revision(path)}.sqlite")
        sample.with_suffix(".json").write_text(json.dumps(buttons, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(write_sample())

"""Samples of what released versions stored, and the way to make the next one.

After a release that changes the schema, run `python -m tests.released` and commit what it writes.
Never change or remove a sample.
"""

import asyncio
import json
import shutil
from datetime import date, datetime, timedelta
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import sqlalchemy as sa
from alembic import command

from tests.dailies import win, win_over_par
from tests.losing import lose_a_game, wait_for_second_chances
from tests.organising import champions_role
from tests.room import Room
from tests.stocked import spare_deals
from winery.bot.display.choices import write_difficulty
from winery.data.columns import BOARD_TEXT, MOVE_TEXT
from winery.data.game.dealing import add_stock
from winery.data.modes.daily import DAILIES
from winery.data.modes.puzzle import add_puzzle
from winery.data.storage.backup import back_up
from winery.data.storage.migrate import configuration, create, stored_schema
from winery.data.storage.sqlite_files import read_only_connection, stored_revision
from winery.engine.rules import WINERY
from winery.play.runtime.outages import note_running
from winery.solver.calibration import spare_puzzles
from winery.solver.client import Solver

FOLDER = Path(__file__).parent / "data" / "released"
SAMPLES = sorted(FOLDER.glob("*.sqlite"))
IN_PLAY = sorted((Path(__file__).parent / "compatibility" / "released").glob("*.sqlite"))


def restored(backup, folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(backup, folder / "winery.db")
    return f"sqlite:///{folder}/winery.db"


def create_schema(connection, revision, sample=SAMPLES[0]):
    """Make the empty tables of a revision, by migrating a sample's."""
    with read_only_connection(sample) as source:
        create(connection, stored_schema(source), stored_revision(sample))
    command.upgrade(configuration(connection), revision)


def load_into(connection, sample):
    """Into the schema that it was written with, on either engine. Gives what each table holds."""
    create_schema(connection, stored_revision(sample), sample)
    old = sa.MetaData()
    old.reflect(connection, only=lambda name, _: name != "alembic_version")
    with read_only_connection(sample) as source:
        for table in old.sorted_tables:
            if rows := source.execute(sa.select(table)).mappings().all():
                connection.execute(table.insert(), list(map(dict, rows)))
    form = comparable if has_moved_values(sample) else dict
    held = {
        table.name: list(map(form, connection.execute(sa.select(table)).mappings()))
        for table in old.sorted_tables
    }
    for game in () if is_as_stored_today(sample) else held["games"]:
        if game["mode"] in ("puzzle", "sprint", "solo_sprint", "second_chance"):
            game["rating"] = json.loads(MOVE_TEXT.unpack(game["rating"]))["line"]
    return held


def is_as_stored_today(sample):
    return stored_revision(sample) >= "0022"


def has_moved_values(sample):
    """Whether later schemas keep some of its values in other columns."""
    return stored_revision(sample) <= "0010"


def as_released(connection, sample):
    """Every table's rows, with the values that later schemas moved back in their old columns."""
    tables = sa.MetaData()
    tables.reflect(connection)
    rows = {
        name: [dict(row) for row in connection.execute(sa.select(table)).mappings()]
        for name, table in tables.tables.items()
    }
    if is_as_stored_today(sample):
        return rows
    rows["champions"] = rows.pop("final_scores")
    for post in rows["posts"]:
        post["mode"] = post["kind"]
        if post["token"] and post["is_follow_up"]:
            post["token"] += "/follow-up"
    for name in ("dailies", "results", "standings", "voided", "milestones", "rulings"):
        for row in rows[name]:
            row["rules"] = row.pop("daily")
    for row in (*rows["races"], *rows["stock"]):
        row["difficulty"] = row["level"] and write_difficulty(row["level"])
    for row in chain(*rows.values()):
        if rating := row.get("rating"):
            head, level = rating.removesuffix("}").split('"level":')
            word = level if level == "null" else f'"{write_difficulty(int(level))}"'
            row["rating"] = f'{head}"difficulty":{" " * head.endswith(" ")}{word}}}'
    if stored_revision(sample) == "0004":  # It had no overall boards.
        rows["standings"] = [row for row in rows["standings"] if row["rules"] != "both"]
    rows["levels"] = [row for row in rows["levels"] if row["game_id"]]  # The rest were implied.
    put_puzzles_back(rows)
    rows["spent_attempts"] = [row | {"mark": row["digest"]} for row in rows["fingerprints"]]
    teams = {challenge["id"] for challenge in rows["challenges"] if challenge["by_team"]}
    for entrant in rows["entrants"]:
        if entrant["event_id"] in teams and entrant["arrival"] == 0:
            entrant["name"] += " and friends" if has_moved_values(sample) else "\n+"
    if not has_moved_values(sample):
        return rows
    progress = {(r["player_id"], r["mode"]): json.loads(r["state"]) for r in rows["mode_progress"]}
    for player in rows["players"]:
        player["lessons"] = " ".join(progress.get((player["id"], "lesson"), {}).get("done", ()))
        player["best_run"] = progress.get((player["id"], "puzzle"), {}).get("best_run", 0)
    for server in rows["servers"]:
        own = (row for row in rows["role_holders"] if row["server_id"] == server["id"])
        server["role_holders"] = " ".join(f"{row['role_id']}:{row['player_id']}" for row in own)
    waiting = {(row["kind"], *json.loads(row["subject"]).values()) for row in rows["outbox"]}
    for post in rows["posts"]:
        post["due_at"] = ("edit post", post["id"]) in waiting
        post["mode"] = post["mode"].replace("vote", "coop")
    for race in rows["races"]:
        race["call_at"] = ("ping racers", race["id"], 0) in waiting
    for entrant in rows["entrants"]:
        entrant["cards_home"] += entrant["solved"]
    for member in rows["members"]:
        member["name"] = member["name"] or "Former player"
    for ruling in rows["rulings"]:
        ruling["what"] = ruling["what"].replace("-", " ")
        if day := ruling["day"]:
            ruling["what"] += f" {DAILIES[ruling['rules']].name}, {day.day} {day:%B %Y}"
    for game in rows["games"]:
        game["deal"] = BOARD_TEXT.unpack(game["deal"])
        state = json.loads(game["state"])
        game["event_id"] = state.get("race_id") or state.get("challenge_id")
        game["exercise"] = state.get("goal") or state.get("lesson_id")
        game["coop"] = state if "channel_id" in state else None
        game["day"] = game["day"] or ("day" in state and date.fromisoformat(state["day"])) or None
        closes_at = state.get("closes_at") and datetime.fromisoformat(state["closes_at"])
        game["closes_at"] = closes_at and closes_at.timestamp() * 1000
        game["mode"] = game["mode"].replace("vote", "coop")
    return rows


def put_puzzles_back(rows):
    """Of a puzzle's rating, only the line was ever read, so that stands for it."""
    for game in rows["games"]:
        if "answer" in (state := json.loads(game["state"])):
            game["rating"] = state.pop("answer")
            game["state"] = json.dumps(state, separators=(",", ":"))
    in_order = sorted(rows["race_puzzles"], key=lambda row: row["number"])
    for race in rows["race_cards"]:
        own = [row["puzzle"] for row in in_order if row["race_id"] == race["race_id"]]
        race["puzzles"] = "\n".join(own) or None


def comparable(row):
    """A released row, in the form that `as_released` gives."""
    row = dict(row)
    for name in {"due_at", "call_at"} & row.keys():
        row[name] = row[name] is not None
    if row.get("exercise"):
        row["exercise"] = json.loads(row["exercise"])["goal"]
    if row.get("coop"):
        row["coop"] = json.loads(row["coop"])
        if not row["coop"].pop("by_vote", False):
            row["coop"] = {k: v for k, v in row["coop"].items() if k not in ("round", "backers")}
    return row


async def play_last_week(room, manager, player):
    """With a ruling, an outage, a day's post, a champion and something in stock."""
    room.clock.time -= timedelta(days=8)
    await manager.press(await manager.slash("setup"), "Use this channel")
    await champions_role(manager)
    cheat = room.join("cheat")
    for person in (player, cheat):
        await win(person)
    await manager.choose(await manager.slash("moderate", player=cheat.actor), "Void")
    await manager.press(await manager.slash("moderate", player=cheat.actor), "Exclude")
    await note_running(room.services)
    await room.wait(days=7)
    await note_running(room.services)
    await win(player)
    await room.wait(days=1, hours=6)
    await room.recaps()
    await player.press(await player.slash("puzzle"), "Today's puzzle")
    async with room.services.database.write() as connection:
        spare = spare_puzzles(WINERY)[-1]
        await add_puzzle(connection, 1, spare.taps, spare)
        ready = spare_deals(WINERY)[-1]
        await add_stock(connection, 1, ready)


async def play_the_extras(room, manager, player):
    """A race night, a second chance, a review, face-down cards, a chosen base and a language."""
    form = await manager.press(await manager.slash("setup"), "Start a race night")
    await manager.submit(form, "friday 8pm UTC")
    await lose_a_game(player)
    await wait_for_second_chances(room, hours=1)
    await player.slash("new", game="fortress")
    await player.press(await player.play_par(), "Review")
    await player.press(await player.slash("new", game="klondike", deal=1), "A♠", "J♠", "Draw")
    board = await player.slash("new", game="castles-end", deal=1)
    await player.choose(await player.press(board, "Choose base"), "Base 8: 8♠")
    await player.choose(
        await player.press(await player.slash("settings"), "🌐 Language"), "Deutsch"
    )


async def play_every_mode(room):
    """Gives buttons that are left on show: who presses, and what the answer must say."""
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    boss = room.guild.create_role("boss", permissions=powers)
    one, two, gone = room.join("one", roles=[boss]), room.join("two"), room.join("gone")
    await play_last_week(room, one, two)
    await play_the_extras(room, one, room.join("linguist"))
    three = room.join("three")
    await win(gone)
    await gone.press(await gone.slash("mydata"), "Erase my data", "Erase for good")
    daily = await win(one)
    await one.choose(await one.slash("settings"), "Name on the global board")
    await one.slash("new", game="fortress")
    await room.chore()
    challenge = await one.press(await one.play_par(), "More", "Challenge")
    race = await one.press(await two.press(await one.slash("race"), "Join"), "Start")
    await room.tick(seconds=5)
    await two.play_par()
    await room.tick(seconds=180)
    await two.vote(await one.slash("coop", deal=3, vote=True), "A♥")
    await three.press(await win_over_par(three), "Improve")
    sprint = await three.slash("race")
    await three.choose(await three.press(sprint, "More"), "Sprint")
    await three.press(await room.join("four").press(sprint, "Join"), "Start")
    await room.tick(seconds=5)
    await one.slash("learn")
    await one.slash("puzzle")
    await one.slash("new", game="freecell", deal=1)
    await one.slash("settings", timezone="Asia/Kolkata")
    coop = await two.press(await one.slash("coop", deal=1), "8♦")
    solo = await two.press(await two.slash("new", deal=1), "8♦", "2♥", "Undo", "Hint")
    solo = await two.press(solo, "Hint anyway")
    duel = await one.slash("duel", player=two.actor)
    left = [
        (two, solo, "Redo", "2 moves · assisted"),
        (two, duel, "Play", "duel"),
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

"""Every wait that a player or a host can meet, the worst first. Linux only.

python -m benchmarks.waits [PART…] [--seed N] [--games GAME…] [--rows N]

cold     Friends arrive at a first start: a new database, and nothing compiled.
warm     They arrive as a compiled bot starts with no cards in stock.
games    In each game: deals, hints, a loss, a long win, puzzles, a duel and races.
buttons  Every command and every kind of button, for a newcomer and for veterans.
cli      Every command of the installed `winery`.

A wait lasts until the player has what they asked for. Beside the clock stands the CPU time that
the bot and its worker used meanwhile, background work included, which tells a slow answer from a
busy machine. "Told" is when a player who waited for the solver was told why.
"""

import argparse
import asyncio
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, cycle, product
from pathlib import Path
from random import Random, randrange
from tempfile import TemporaryDirectory
from typing import NamedTuple

from discord import Permissions

import winery.bot.features  # noqa: F401
from benchmarks import disk, leaderboard
from benchmarks.memory import family
from tests.bot.test_pasting import BOTH_WAYS
from tests.loopback.discord import APPLICATION, Discord, Exchange
from tests.loopback.people import Person
from tests.loopback.process import ROOT, BotProcess, clean_environment, running_bot, until
from tests.shown import BUTTON, SELECT, Shown
from winery.bot.core.router import _CONTROLS, COMMANDS
from winery.bot.display.choices import DIFFICULTY_CHOICES
from winery.bot.display.controls import Act, Control
from winery.bot.modes.race.post import OPTIONS as RACE_OPTIONS
from winery.bot.modes.race.start_times import MOVE_TO_ZONE
from winery.cli.main import app
from winery.data import tables
from winery.data.game.dealing import add_stock
from winery.data.game.games import Game, Status, insert_game, load_player_and_game, save_game
from winery.data.installation import write_fact
from winery.data.modes.daily import DAILIES, GLOBAL
from winery.data.records import Rating
from winery.data.storage.database import Database, connect, open_database
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.rules import FORTRESS, GAMES, WINERY, Rules
from winery.play.game.dealing import Deals, levels_of
from winery.play.modes.challenge import ChallengeEntry
from winery.play.modes.daily.standings import OVERALL, PRUNED_ON
from winery.play.runtime.services import first_id_at
from winery.solver.client import Solver

PARTS = ("cold", "warm", "games", "buttons", "cli")
READING = 2
"""Seconds for which a person looks at a win before pressing on. A loss or a lobby gets half."""
VETERANS_GAMES = 10_000
SERVERS = {6: 1, 3000: 2}
"""By its size, each server's id, which is also that of its veteran."""
USER_MENU, ROLE_MENU, CHANNEL_MENU = 5, 6, 8
STRING, USER = 3, 6
MENUS = {Act.MORE, Act.AFTER_GAME, Act.REVIEW, RACE_OPTIONS}
"""What these lead to depends on the game, so they are opened in every scene."""
_PROCESS_CLOCK = 2


class Wait(NamedTuple):
    seconds: float
    cpu: float
    workers_cpu: float = 0
    told_why_after: float | None = None


class Table:
    """The worst wait for each thing asked in each setting."""

    def __init__(self) -> None:
        self.worst: dict[tuple[str, str], Wait] = {}
        self.taps: list[float] = []
        self.reached: set[str] = set()

    def add(self, what: str, setting: str, wait: Wait) -> None:
        self.reached.add(what.partition(" (")[0])
        if what == Act.TAP:
            self.taps.append(wait.seconds)
        if wait.seconds > self.worst.get((what, setting), Wait(0, 0)).seconds:
            self.worst[what, setting] = wait

    def show(self, rows: int) -> None:
        tap = statistics.median(self.taps or [float("nan")])
        print(f"\nA tap takes {tap * 1000:.0f} ms, the median of {len(self.taps)}.")
        ranked = sorted(self.worst.items(), key=lambda row: -row[1].seconds)
        groups: dict[str, list] = {"In Discord": [], "cold": [], "cli": []}
        for row in ranked:
            groups.get(row[0][1], groups["In Discord"]).append(row)
        for name, group in groups.items():
            slow = sum(wait.seconds >= 1 for _, wait in group)
            print(f"\n{name}: {slow} of {len(group)} take a second")
            print("   taps  clock    bot worker   told")
            for (what, setting), (seconds, cpu, workers, told) in group[:rows]:
                figures = f"{seconds / tap:7.0f} {seconds:6.2f} {cpu:6.2f} {workers:6.2f}"
                print(f"{figures} {f'{told:.2f}' if told else '':>6}  {what}; {setting}")
        programs = (one.callback.__name__.replace("_", "-") for one in app.registered_commands)
        timed = {handler for act, handler in _CONTROLS.items() if act in self.reached}
        acts = (act for act, handler in _CONTROLS.items() if handler not in timed)
        known = {*(f"/{c}" for c in COMMANDS), *acts, *(f"winery {c}" for c in programs)}
        print("\nNot reached:", ", ".join(sorted(known - self.reached)) or "nothing")


@dataclass
class Venue:
    """A running bot, and what is needed to time it and to set its games up."""

    discord: Discord
    bot: BotProcess
    database: Database
    solver: Solver
    table: Table
    random: Random
    ids = count(10_000)

    def newcomer(self, setting: str) -> "Player":
        """Someone new, who manages a new server."""
        return self.player(setting, next(self.ids))

    def player(self, setting: str, number: int, server: int | None = None) -> "Player":
        place = server or number
        return Player(
            self.discord, number, place, place, permissions=Permissions.all(), at=self, of=setting
        )

    def _cpu(self) -> dict[int, float]:
        used = {}
        for pid in family(self.bot.process.pid):
            with suppress(OSError):
                used[pid] = time.clock_gettime(~pid << 3 | _PROCESS_CLOCK)
        return used

    @contextmanager
    def timing(self, what: str, setting: str) -> Iterator[list[Exchange]]:
        before, start, asked = self._cpu(), time.perf_counter(), []
        yield asked
        seconds = time.perf_counter() - start
        own, *workers = (used - before.get(pid, 0) for pid, used in self._cpu().items())
        told = next((one.told_why_after for one in asked), None)
        self.table.add(what, setting, Wait(seconds, own, sum(workers), told))


def _user(number: int) -> dict:
    return {"id": str(number), "username": "friend", "discriminator": "0", "avatar": None}


def controls(shown: Shown) -> dict[str, dict]:
    """One control of each kind on a screen. Cards and numbers do not make a kind."""
    found = {}
    for part in shown.everything:
        if "custom_id" in part and not part.get("disabled"):
            act, *_, detail = Control.read(part["custom_id"])
            is_a_word = re.fullmatch("[a-z=-]{3,}", detail)
            found.setdefault(f"{act} ({detail})" if is_a_word else act, part)
    return found


@dataclass(kw_only=True)
class Player(Person):
    """Whatever they do is timed."""

    at: Venue
    of: str
    other_racer: "Player | None" = None
    votes: bool = False
    """Whether a press on a public board may be answered with silence."""

    async def timed(self, what: str, kind: int, data: dict, message: Shown | None = None) -> Shown:
        with self.at.timing(what, self.of) as asked:
            asked.append(exchange := await self.send(kind, data, message))
            if self.votes and message and not message.private:
                await until(lambda: exchange.kind)
                return exchange.answer.result() if exchange.answer.done() else message
            return await asyncio.wait_for(exchange.answer, 600)

    def friend(self) -> "Player":
        return replace(self, id=next(self.at.ids))

    async def slash(self, command: str, typing: str = "", **options: object) -> Shown:
        kinds = {str: STRING, int: 4, bool: 5}
        given = [
            {"name": name, "type": USER if name == "player" else kinds[type(value)], "value": value}
            | {"focused": name == typing}
            for name, value in options.items()
        ]
        data = {"id": "1", "name": "winery", "type": 1}
        data["options"] = [{"name": command, "type": 1, "options": given}]
        if other := options.get("player"):
            data["resolved"] = {"users": {other: _user(other)}}
        details = [f"suggest {typing}"] if typing else map(options.get, ("kind", "difficulty"))
        detail = next((f" ({one})" for one in details if one), "")
        return await self.timed(f"/{command}{detail}", 4 if typing else 2, data)

    async def use(self, shown: Shown, kind: str, value: str | None = None) -> Shown:
        """Press a button or pick from a menu, and fill in any form that opens."""
        part, other = controls(shown)[kind], str(next(self.discord.ids))
        data = {"component_type": part["type"], "custom_id": part["custom_id"]}
        if part["type"] == SELECT:
            data["values"] = [value or self.at.random.choice(part["options"])["value"]]
        elif part["type"] != BUTTON:
            name, picked = {
                USER_MENU: ("users", _user(other)),
                ROLE_MENU: ("roles", {"name": "Racers", "mentionable": True, "permissions": "0"}),
                CHANNEL_MENU: ("channels", {"type": 0, "name": "cards", "permissions": "0"}),
            }[part["type"]]
            data |= {"values": [other], "resolved": {name: {other: picked | {"id": other}}}}
        answer, messages = await self.timed(kind, 3, data, shown), self.discord.messages
        if kind == RACE_OPTIONS:  # They follow the redrawn lobby.
            await until(lambda: max(messages) > int(other))
            return messages[max(messages)]
        return await self.fill_in(answer, shown)

    async def fill_in(self, form: Shown | dict, shown: Shown | None = None) -> Shown:
        if isinstance(form, Shown):
            return form
        act, text = Control.read(form["custom_id"]).act, "Paris"
        if act == Act.TYPED:
            text = write_moves((await self.game()).position.legal_moves()[:1])
        elif act == Act.IMPORTED:
            text = write_board(deal(WINERY, self.at.random.randint(1, LAST_DEAL)))
        elif act == Act.SCHEDULED:
            text = "in 20 minutes"
        box = {"type": 18, "component": {"type": 4, "custom_id": "text", "value": text}}
        return await self.timed(
            act, 5, {"custom_id": form["custom_id"], "components": [box]}, shown
        )

    async def follow(self, shown: Shown, *kinds: str) -> Shown:
        """Use each kind of control in turn, if it is there."""
        for kind in kinds:
            shown = await self.use(shown, kind) if kind in controls(shown) else shown
        return shown

    async def game(self) -> Game:
        async with self.at.database.read() as connection:
            return (await load_player_and_game(connection, self.id, None))[1]

    async def wander(self, board: Shown, taps: int) -> Shown:
        for _ in range(taps):
            keys = [b for b in board.all(BUTTON) if Control.read(b["custom_id"]).act == Act.TAP]
            if keys := [key["custom_id"] for key in keys if not key.get("disabled")]:
                data = {"component_type": BUTTON, "custom_id": self.at.random.choice(keys)}
                board = await self.timed(Act.TAP, 3, data, board)
        return board

    async def win(self, *, at_par: bool = True) -> Shown:
        """Store all but the last move, and type that. The solver's first win is a long one."""
        game = await self.game()
        if answer := json.loads(game.state).get("answer"):
            return await self.slash("move", moves=answer)
        if at_par and game.rating:
            line = read_printed_moves(game.rating.line)
        else:
            solving = self.at.solver.submit("solve", game.history.start)
            line = (await asyncio.wrap_future(solving)).line
        history = History(game.history.start, tuple((move,) for move in line[:-1]))
        async with self.at.database.write() as connection:
            await save_game(connection, replace(game, history=history), expected=game.revision)
        return await self.slash("move", moves=line[-1].code)

    async def race(self, *, sprint: bool = False, reading: float = READING / 2, **options) -> Shown:
        """Open a lobby and start it with a friend. Gives its post as the countdown begins."""
        lobby = await self.slash("race", **options)
        if sprint:
            await self.use(await self.use(lobby, RACE_OPTIONS), Act.RACE_FORMAT, "sprint")
        await asyncio.sleep(reading)
        self.other_racer = self.friend()
        lobby = await self.other_racer.use(self.discord.messages[lobby.id], Act.JOIN)
        with self.at.timing(f"Start to the countdown ({'sprint' if sprint else 'deal'})", self.of):
            await self.use(lobby, Act.START)
            await until(lambda: Act.RACE_BOARD in controls(self.discord.messages[lobby.id]), 600)
        return self.discord.messages[lobby.id]

    async def hint(self, board: Shown) -> Shown:
        return await self.follow(board, Act.HINT, "hint (sure)")


async def arrivals(venue: Venue, setting: str) -> None:
    """Six friends ask at once, as soon as the bot is connected."""

    async def play(player: Player, game: str) -> None:
        await player.hint(await player.wander(await player.slash("new", game=game), 5))

    one, two, three, four, five, six = (venue.newcomer(setting) for _ in range(6))
    await asyncio.gather(
        play(one, "winery"),
        play(two, "klondike"),
        three.slash("daily"),
        four.race(),
        five.slash("puzzle"),
        six.slash("learn"),
    )


async def play_through(venue: Venue, rules: Rules) -> None:
    player, game, random = venue.newcomer(rules.id), rules.id, venue.random
    words = {level: DIFFICULTY_CHOICES[level - 1].value for level in levels_of(rules)}
    await player.slash("new", game=game, difficulty=random.choice([*words.values()]))
    board = await player.slash("new", game=game, deal=random.randint(1, LAST_DEAL))
    board = await player.hint(await player.wander(board, 3))
    board = await player.slash("new", game=game, difficulty=words[10])
    board = await player.hint(await player.wander(board, 12))
    await player.follow(await player.wander(board, 3), Act.MORE, Act.ASK_GIVE_UP, Act.GIVE_UP)
    await asyncio.sleep(READING / 2)
    await player.slash("review")
    await player.slash("new", game=game, difficulty=words[10])
    won = await player.win(at_par=False)
    await asyncio.sleep(READING)
    await player.follow(won, Act.REVIEW)
    more = await player.press(won, "More")
    for replay in (Act.REPLAY, Act.REPLAY_PAR):
        await player.follow(more, replay)
    await player.slash("duel", player=str(next(venue.ids)), game=game)
    if rules.is_open:
        await player.slash("puzzle", game=game, difficulty=random.choice(["medium", "expert"]))
        board = await player.slash("puzzle", game=game, kind="sprint")
        await player.follow(board, *[Act.NEXT_IN_SPRINT] * 2)
    await player.race(game=game, sprint=rules.is_open and random.random() < 0.3)


Scene = Callable[[Player], Awaitable[Shown]]


async def _command(player: Player, name: str, **options: object) -> Shown:
    return await player.fill_in(await player.slash(name, **options))


async def _played(player: Player, name: str, taps: int = 2, **options: object) -> Shown:
    player.votes = "vote" in options
    return await player.wander(await player.slash(name, **options), taps)


async def _won(player: Player, name: str, **options: object) -> Shown:
    first = await player.slash(name, **options)
    return await player.win() if Act.TAP in controls(first) else first


async def _after(player: Player, scene: Scene, name: str, **options: object) -> Shown:
    await scene(player)
    return await _command(player, name, **options)


async def _lobby(player: Player, **options: object) -> Shown:
    return await player.friend().use(await player.slash("race", **options), Act.JOIN)


async def _join(player: Player) -> Shown:
    lobby = await player.friend().slash("race")
    return await player.slash("join", code=re.search(r"\b[A-Z2-9]{6}\b", lobby.text)[0])


async def _invited(player: Player) -> Shown:
    return await player.friend().slash("duel", player=str(player.id))


async def _challenged(player: Player) -> Shown:
    friend = player.friend()
    return await friend.follow(await _won(friend, "new"), Act.CHALLENGE)


async def _among_friends(player: Player) -> Shown:
    await _won(player.friend(), "daily", game="fortress")
    return await _won(player, "daily", game="fortress")


async def _duel_over(player: Player) -> Shown:
    friend = player.friend()
    post = await player.slash("duel", player=str(friend.id))
    for one in (friend, player):
        await one.follow(post, Act.TAKE_CHALLENGE)
        last = await one.win()
    return last


async def _long_win(player: Player, name: str, **options: object) -> Shown:
    await player.slash(name, **options)
    return await player.win(at_par=False)


async def _hinted(player: Player, taps: int, **options: object) -> Shown:
    board = await player.hint(await _played(player, "new", taps, **options))
    return await player.follow(board, Act.HINT, Act.HINT)


async def _moderating(player: Player) -> Shown:
    await _won(friend := player.friend(), "daily")
    return await player.slash("moderate", player=str(friend.id))


async def _two_on_one_board(player: Player) -> Shown:
    board = await player.friend().wander(await _played(player, "coop"), 2)
    await player.follow(board, Act.MORE, Act.RESTART, "ask-first", Act.RESTART)
    return await player.friend().slash("coop")


async def _unclear_import(player: Player) -> Shown:
    return await player.submit(await player.slash("import"), "AS 2S")


async def _two_readings(player: Player) -> Shown:
    return await player.submit(await player.slash("import", game="fortress"), BOTH_WAYS)


async def press_rare_buttons(venue: Venue) -> None:
    """Press by its id each button that shows only in a DM, or after days of play."""

    async def press(shown: Shown, *fields: object) -> Shown:
        data = {"component_type": BUTTON, "custom_id": Control(*fields).id}
        return await player.timed(fields[0], 3, data, shown)

    player = venue.newcomer("a newcomer")
    shown = await _duel_over(player)
    await press(shown, "duel-result", ChallengeEntry.of(await player.game()).challenge_id)
    shown, game = await _long_win(player, "daily", game="fortress"), await player.game()
    review = await press(shown, "final", game.id, 0, Control.on(game, Act.REVIEW).id)
    steps = (Control.read(button["custom_id"]) for button in review.all(BUTTON))
    if better := next((step for step in steps if re.fullmatch(r"\w+,\d+,\d+", step.detail)), None):
        await press(review, Act.TRY_BETTER, *better[1:])
    await press(shown, Act.SWITCH, 0, 0, f"{game.id:x}")
    await press(shown, Act.STOP_REMINDERS)
    shown = await player.slash("leaderboard", scope="global")
    page = next(part for kind, part in controls(shown).items() if kind.startswith(Act.LEADERBOARD))
    await press(shown, Act.BE_NAMED, *Control.read(page["custom_id"])[1:])
    shown = await player.slash("race", start="friday 8pm")
    race_id = Control.read(controls(shown)[Act.JOIN]["custom_id"]).subject
    await press(shown, Act.RACE, race_id)
    await press(shown, MOVE_TO_ZONE, race_id, 0, "friday 9pm")
    await press(shown, Act.SERVER_ZONE, 0, 0, "Paris")
    await player.follow(await press(shown, Act.ASK_STOP_RACE_NIGHT), Act.STOP_RACE_NIGHT)
    shown, game = await _played(player, "coop"), await player.game()
    await press(shown, Act.SECOND, game.id, game.revision, "restart")


def scenes(commands: list[dict]) -> Iterator[Scene]:
    """Each command, with each of any short list of choices, and then games at every stage."""
    played = partial(_played, name="new")
    for command in commands:
        options = command.get("options", [])
        if not any(option.get("required") for option in options):
            yield partial(_command, name=command["name"])
        for option in options:
            for choice in option["choices"] if 0 < len(option.get("choices", ())) < 7 else ():
                yield partial(_command, name=command["name"], **{option["name"]: choice["value"]})
    for name in ("show", "undo", "hint", "review", "export"):
        yield partial(_after, scene=played, name=name)
    for game in ("winery", "klondike", "chessboard", "castles-end"):
        yield partial(_played, name="new", game=game, taps=6)
    for name, how in product(("new", "daily", "puzzle", "learn", "coop"), (_played, _won)):
        yield partial(how, name=name)
    yield partial(_won, name="puzzle", kind="today")
    yield partial(_long_win, name="daily", game="fortress")
    yield partial(_long_win, name="new", game="fortress", difficulty="hard")
    yield partial(_hinted, taps=0)
    yield partial(_hinted, taps=12, game="fortress", difficulty="expert")
    yield partial(_played, name="coop", vote=True, taps=0)
    yield partial(_after, scene=_among_friends, name="leaderboard")
    yield partial(_after, scene=partial(_won, name="new"), name="stats")
    yield partial(_lobby, start="friday 8pm")
    yield partial(_command, name="race", start="8")
    yield from (_lobby, _join, _invited, _challenged, _among_friends, _duel_over)
    yield from (_moderating, _two_on_one_board, _unclear_import, _two_readings)


async def crawl(next_player: Callable[[], Player], starts: list[Scene], seen: set[str]) -> None:
    """Use each kind of control that is not yet `seen`, on a screen that is reached afresh."""
    routes = deque((scene, ()) for scene in starts)
    while routes:
        scene, route = routes.popleft()
        player = next_player()
        shown = await player.follow(await scene(player), *route)
        kinds = controls(shown).keys()
        for kind in sorted(kinds - seen | (set() if route else kinds & MENUS)):
            seen.add(kind)
            routes.append((scene, (*route, kind)))


async def press_everything(venue: Venue) -> None:
    commands = venue.discord.syncs[-1][0]["options"]
    async with venue.database.write() as connection:  # Nobody deals as quickly as this will.
        for rules, level in product((WINERY, FORTRESS), range(1, 11)):
            for _, spare in [*Deals(rules, level).spares().values()] * (20 if level == 1 else 4):
                await add_stock(connection, next(venue.ids), spare)
    await crawl(partial(venue.newcomer, "a newcomer"), list(scenes(commands)), set())
    await press_rare_buttons(venue)
    racer = venue.newcomer("a newcomer")
    post = await racer.race(reading=0)
    await asyncio.sleep(6)
    await racer.wander(await racer.use(post, Act.RACE_BOARD), 2)
    await racer.follow(await racer.win(), Act.RACE)
    await racer.other_racer.win()
    await until(lambda: Act.REMATCH in controls(venue.discord.messages[post.id]))
    await racer.use(venue.discord.messages[post.id], Act.REMATCH)
    host = venue.player("the host", APPLICATION)
    await host.follow(await host.slash("help"), Act.HOST)
    for size, server in SERVERS.items():
        veteran = venue.player(f"a veteran in a server of {size:,}", server, server)
        names = ("stats", "leaderboard", "show", "mydata", "settings", "setup", "moderate", "help")
        starts = [partial(_won, name="daily"), partial(_won, name="new"), _challenged, _invited]
        starts += [partial(_command, name=name) for name in names]
        await crawl(partial(replace, veteran), starts, {Act.ERASE, Act.EXCLUDE, "language"})
        for command in commands:
            for option in command.get("options", []):
                if option.get("autocomplete") and option["type"] == STRING:
                    await veteran.slash(command["name"], option["name"], **{option["name"]: "8"})
        await veteran.follow(await veteran.slash("mydata"), Act.ASK_ERASE, Act.ERASE)


async def fill(url: str, random: Random) -> None:
    """Store the two servers. A veteran has played for a year, and the others for some weeks."""
    games, now, year = list(DAILIES), datetime.now(UTC), leaderboard.YEAR[1:]
    results = [
        vars(leaderboard.some_result(random, player, game, day))
        for player in range(1, max(SERVERS) + 1)
        for day in (year if player in SERVERS.values() else year[: 30 if player < 300 else 3])
        for game in games
    ]
    members = [
        {"player_id": player, "server_id": server, "name": f"member {player}"}
        for size, server in SERVERS.items()
        for player in range(1, size + 1)
    ]
    async with open_database(url) as database, database.write() as connection:
        await connection.execute(tables.results.insert(), results)
        await connection.execute(tables.members.insert(), members)
        await write_fact(connection, PRUNED_ON, str(now.date()))  # Or the boards are rebuilt.
        boards = {GLOBAL: max(SERVERS)} | {server: size for size, server in SERVERS.items()}
        for (period, day), game, server in product(leaderboard.PERIODS, (*games, OVERALL), boards):
            await connection.execute(leaderboard.board(period, day, game, server, boards[server]))
        for index in range(20):
            turns = tuple((move,) for move in disk.made_up_win(random, 45))
            history = History(deal(WINERY, index + 1), turns)
            game = Game(index + 1, 3, history, index + 1, None, now, now, 1, 3, Status.WON, 300)
            rating = Rating("winnable", write_moves(history.moves), False, 1 + index % 10)
            await insert_game(connection, replace(game, rating=rating))
        rows = (await connection.execute(tables.games.select())).mappings().all()
        for veteran in SERVERS.values():
            times = (now - timedelta(hours=ago + 1) for ago in range(VETERANS_GAMES))
            copies = [
                {**row, "id": first_id_at(then) | veteran, "owner_id": veteran}
                | {"started_at": then, "touched_at": then}
                for then, row in zip(times, cycle(rows), strict=False)
            ]
            await connection.execute(tables.games.insert(), copies)


def run_programs(table: Table, folder: Path, random: Random, **settings: str) -> None:
    number = str(random.randint(1, LAST_DEAL))
    program = shutil.which("winery", path=Path(sys.executable).parent)
    environment = clean_environment(folder, PYTHONPATH=str(ROOT), PYTHONUNBUFFERED="1", **settings)
    for command in (
        "--help",
        f"deal winery {number}",
        f"replay winery --deal {number}",
        f"render winery --deal {number} -o board.png",
        f"solve winery --deal {number}",
        f"solve klondike --deal {number}",
        f"solve winery --deal {number} --par",
        f"puzzle winery --seed {number}",
        "doctor",
        "backup copy.db",
        "restore copy.db",
        "copy-db sqlite:///other.db",
        "demo --no-browser",
    ):
        before, start = os.times(), time.perf_counter()
        name, *rest = arguments = command.split()
        with subprocess.Popen(
            [program, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE
        ) as process:
            for line in process.stdout:
                if name == "demo" and b"http://" in line:  # It serves until it is stopped.
                    process.terminate()
                    break
        if process.returncode and name not in ("demo", "doctor"):  # Doctor finds no token.
            raise SystemExit(f"winery {command} failed")
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        what = f"winery {name} ({' '.join(rest)})".removesuffix(" ()")
        table.add(what, "cli", Wait(time.perf_counter() - start, cpu))


async def measure(table: Table, folder: Path, options: argparse.Namespace) -> None:
    parts, random = options.parts or PARTS, Random(options.seed)
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")} if "cold" in parts else {}

    async def with_a_bot(home: Path, visit: Callable[[Venue], Awaitable[None]]) -> None:
        start, url = time.perf_counter(), f"sqlite:///{home}/winery.db"
        async with Discord() as discord, running_bot(discord, home, **cache) as bot:
            seconds = time.perf_counter() - start
            async with connect(url) as database:
                venue = Venue(discord, bot, database, solver, table, random)
                table.add("winery run", "cli", Wait(seconds, sum(venue._cpu().values())))
                try:
                    await visit(venue)
                finally:
                    print(*re.findall(r".*(?:ERROR|solver).*", bot.output), sep="\n", flush=True)

    async def first_start(venue: Venue) -> None:
        with venue.timing("until the solver is ready", "cold"):
            await arrivals(venue, "cold")
            await until(lambda: "The solver is ready" in venue.bot.output, 900)

    async def later_start(venue: Venue) -> None:
        if "warm" in parts:
            await arrivals(venue, "just started")
        else:
            await venue.newcomer("just started").slash("daily")
        for game in options.games if "games" in parts else ():
            await play_through(venue, GAMES[game])
        if "buttons" in parts:
            await press_everything(venue)

    with Solver() as solver:  # It plays the long wins, so it must not compile during the timing.
        for game in options.games if "games" in parts else ():
            solver.submit("solve", deal(GAMES[game], 3), 1000).result()
        if "cold" in parts:
            (folder / "first").mkdir()
            await with_a_bot(folder / "first", first_start)
        if {"buttons", "cli"} & set(parts):
            await fill(f"sqlite:///{folder}/winery.db", random)
        if {"warm", "games", "buttons"} & set(parts):
            await with_a_bot(folder, later_start)
    if "cli" in parts:
        await asyncio.to_thread(run_programs, table, folder, random, **cache)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*PARTS, []], default=[])
    parser.add_argument("--seed", type=int, default=randrange(10**6))
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--rows", type=int, default=30)
    options, table, start = parser.parse_args(), Table(), time.perf_counter()
    print(f"Seed {options.seed}", flush=True)
    try:
        with TemporaryDirectory() as folder:
            asyncio.run(measure(table, Path(folder), options))
    finally:
        table.show(options.rows)
        print(f"It took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()

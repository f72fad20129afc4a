"""How late the bot's unprompted messages are, with its real timers, on the loopback Discord.

python -m benchmarks.sending [PART…]    trouble, burst, dms, kills; by default all
"""

import asyncio
import logging
import re
import sys
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.loopback.discord import EDITED_TOO_OFTEN, TOKEN, Discord
from tests.loopback.launch import redirections
from tests.loopback.people import Person
from tests.loopback.process import running_bot, until
from tests.stocked import stock_up
from winery.bot.client import Winery
from winery.bot.display.controls import Control
from winery.bot.hosting.timers import timers
from winery.data.modes.daily import Result
from winery.data.modes.race import load_race, save_race
from winery.data.server.settings import save_member, update_server
from winery.data.storage.database import Database, open_database
from winery.play.modes.daily.standings import prune_boards, record
from winery.play.runtime.services import Services
from winery.play.server.champions import decide_champions

POSTS_AT = datetime(2030, 1, 8, 6, tzinfo=UTC)
"""When everything that is measured falls due."""
LATENCY = 0.15
DISCORDS_LIMIT = 50
TROUBLED, QUIET = 1, 2


class StalledSolver:
    async def _never(self, *_: object, **__: object) -> None:
        await asyncio.wrap_future(Future())

    def players_waiting(self) -> list[int]:
        return []

    def __getattr__(self, _name: str) -> object:
        return self._never


class Timed(Discord):
    """It notes when each message arrives, on a clock that runs truly but can be set."""

    def __init__(self) -> None:
        super().__init__()
        self.offset = timedelta()
        self.arrivals: list[tuple[float, int, str]] = []

    def now(self) -> datetime:
        return datetime.now(UTC) + self.offset

    def set_clock(self, seconds_before_posts: float) -> None:
        self.offset += POSTS_AT - timedelta(seconds=seconds_before_posts) - self.now()

    def _store(self, body, files, channel, message_id=None):
        shown = super()._store(body, files, channel, message_id)
        self.arrivals.append(((self.now() - POSTS_AT).total_seconds(), channel, shown.text))
        return shown

    def first(self, channel: int, words: str) -> float | None:
        """Seconds after `POSTS_AT`."""
        found = (at for at, where, text in self.arrivals if where == channel and words in text)
        return next(found, None)


async def set_up(database: Database, servers: range, today: datetime, **settings: object) -> None:
    async with database.write() as connection:
        for server in servers:
            await update_server(
                connection, server, channel_id=server, set_up_on=today.date(), **settings
            )


@asynccontextmanager
async def venue(servers: range) -> AsyncIterator[tuple[Timed, Winery]]:
    """An hour before these servers' posts are due, with a solver that never answers."""
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/winery.db"
        await stock_up(url)
        async with Timed() as discord, open_database(url) as database:
            for redirection in redirections(discord.address):
                setattr(*redirection)
            discord.set_clock(3600)
            await set_up(database, servers, POSTS_AT, recapped=POSTS_AT.date() - timedelta(2))
            services = Services(database, StalledSolver(), discord.now)
            async with Winery(services) as bot:
                tasks = [
                    asyncio.create_task(job)
                    for job in (bot.start(TOKEN), services.background.run())
                ]
                await until(lambda: discord.shards)
                yield discord, bot
                tasks[1].cancel()
            await tasks[0]


async def schedule_race(discord: Timed, server: int, start: str = "06:00"):
    host, guest = (Person(discord, 10 * server + n, server, server) for n in (0, 1))
    lobby = await host.slash("race", game="fortress", difficulty="easy", start=start)
    return await guest.press(lobby, "Join")


async def open_votes(discord: Timed, *servers: int) -> None:
    """They close at `POSTS_AT`, give or take the milliseconds that a press takes."""
    voters = [Person(discord, 10 * server + 2, server, server) for server in servers]
    boards = [await voter.slash("coop", deal=1, vote=True) for voter in voters]
    for voter, board in zip(voters, boards, strict=True):
        discord.set_clock(10)
        pressed = await voter.start_press(board, "8♦")
        await until(lambda pressed=pressed: pressed.kind)


async def lateness(discord: Timed, server: int, *, with_post: bool) -> dict[str, float]:
    wanted = {"vote": ("1 move", 0), "ping": ("race starts", -5), "start": ("Go!", 0)}
    wanted |= {"day's post": ("Today · ", 0)} if with_post else {}
    await until(lambda: all(discord.first(server, words) for words, _ in wanted.values()), 120)
    return {name: discord.first(server, words) - due for name, (words, due) in wanted.items()}


def describe(late: dict[str, float]) -> str:
    return ", ".join(f"{name} {seconds:.2f} s" for name, seconds in late.items())


async def trouble() -> None:
    print(f"One server's lateness, at {LATENCY * 1000:.0f} ms a request, when another is answered:")
    baseline = None
    for answer in ("normally", "429", "500", "slowly"):
        async with venue(range(TROUBLED, QUIET + 1)) as (discord, bot):
            for server in (TROUBLED, QUIET):
                await schedule_race(discord, server)
            sprint = await schedule_race(discord, 3)
            async with bot.services.database.write() as connection:
                race_id = Control.read(sprint.button("Join")["custom_id"]).subject
                await save_race(
                    connection, replace(await load_race(connection, race_id), sprint=True)
                )
            await open_votes(discord, TROUBLED, QUIET)
            tokens = [t for t, one in discord.exchanges.items() if one.channel == TROUBLED]
            theirs = f"/(channels/{TROUBLED}|{'|'.join(tokens)})/"
            if answer == "slowly":
                discord.hold(theirs)
            elif answer != "normally":
                discord.fail(theirs, int(answer), EDITED_TOO_OFTEN, times=100)
            discord.latency = LATENCY
            async with timers(bot):
                late = await lateness(discord, QUIET, with_post=True)
        baseline = baseline or max(late.values())
        print(f"  {answer}: {describe(late)}; worst {max(late.values()) / baseline:.1f}× the first")


async def burst() -> None:
    servers = range(1000, 3000)
    async with venue(servers) as (discord, bot):
        yesterday = POSTS_AT.date() - timedelta(1)
        async with bot.services.database.write() as connection:
            for player in range(3 * servers.start, 3 * servers.stop):
                await save_member(connection, player, player // 3, f"Player {player}")
                result = Result(player, "winery", yesterday, 1, True, False, 52, 80 + player % 9)
                await record(connection, result)
        for job in (prune_boards, decide_champions):  # A running bot has done these long since.
            await job(bot.services)
        await schedule_race(discord, QUIET)
        await open_votes(discord, QUIET)
        discord.latency = LATENCY
        async with timers(bot):
            late = await lateness(discord, QUIET, with_post=False)
            await until(lambda: len(discord.nonces) > len(servers), 300)
    times = sorted(at for at, _, _ in discord.arrivals if at > -6)
    busiest = max(bisect_left(times, at + 1) - index for index, at in enumerate(times))
    posts = Counter(channel for _, channel, _ in discord.arrivals if channel in servers)
    least = len(servers) / DISCORDS_LIMIT
    print(
        f"{len(posts):,} servers' posts were out in {times[-1]:.0f} s, {times[-1] / least:.2f}× "
        f"the least that Discord allows; {posts.total() - len(posts)} doubled; at most {busiest} "
        f"requests in a second.\n  Meanwhile: {describe(late)}"
    )


async def dms() -> None:
    async with venue(range(0)) as (discord, bot):
        code = re.search(r"join (\w+)", (await schedule_race(discord, QUIET)).text)[1]
        for racer in range(100, 130):
            await Person(discord, racer, racer, racer).slash("join", code=code)
        promised = sum("You will be told" in text for _, _, text in discord.arrivals)
        discord.latency = 0.2
        discord.set_clock(15)
        async with timers(bot):
            await until(lambda: discord.first(QUIET, "Go!"))
    times = [at for at, channel, _ in discord.arrivals if channel > 1 << 40]
    print(
        f"Of 30 racers from elsewhere, at 200 ms a request, {promised} were promised a DM and "
        f"{len(times)} had one, the last {-max(times):.1f} s before the start."
    )


async def kills() -> None:
    servers, random = range(1000, 1300), Random(1)
    with TemporaryDirectory() as name:
        folder, url = Path(name), f"sqlite:///{name}/winery.db"
        await stock_up(url)
        async with open_database(url) as database:
            await set_up(database, servers, datetime.now(UTC), ping_role=7)
        async with Discord() as discord:
            discord.latency, started = LATENCY, time.perf_counter()
            for _ in range(4):
                async with running_bot(discord, folder):
                    await asyncio.sleep(random.uniform(1, 3))
            async with running_bot(discord, folder):
                await until(lambda: len(discord.nonces) >= 2 * len(servers), 120)
                await asyncio.sleep(16)  # Until every claim of a killed process has run out.
            counts = [len(discord.history(server)) for server in servers]
            repeats = sum(line.startswith("POST /channels") for line in discord.requests) - sum(
                counts
            )
    print(
        f"{len(servers)} posts and their pings, with four kills in "
        f"{time.perf_counter() - started:.0f} s: {sum(max(2 - n, 0) for n in counts)} lost, "
        f"{sum(max(n - 2, 0) for n in counts)} doubled, {repeats} requests repeated."
    )


if __name__ == "__main__":
    logging.basicConfig(level=logging.ERROR)
    parts = {part.__name__: part for part in (trouble, burst, dms, kills)}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())

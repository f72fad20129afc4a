"""Whole taps through a socket, with the bot as its own process. Linux only.

python -m benchmarks.load [PART…]    capacity, race, memory, length, language, size, flood,
                                     driver, postgresql; by default all.
                                     The last needs `.ci/with-postgres`
"""

import asyncio
import os
import re
import sqlite3
import statistics
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.loopback.discord import Discord
from tests.loopback.people import Person, answer
from tests.loopback.process import BotProcess, running_bot
from tests.postgres import SERVER, new_database
from tests.stocked import spare_deals, stock_up
from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import WINERY
from winery.play.game.creating import start_game
from winery.play.runtime.services import Caller, Services
from winery.solver.client import Solver
from winery.words import language_for, speaking, tr_in

PLAYERS = 40
RANDOM = Random(1)
BOTS = {
    "baseline": "benchmarks.baseline_bot",
    "winery": "tests.loopback.launch",
    "plain driver": "benchmarks.plain_driver_bot",
}


class Thumb:
    """Taps a card at random; undoes when there is none, and often enough never to finish."""

    def __init__(self, person: Person, board: object) -> None:
        self.person, self.board, self.depth = person, board, 0

    async def tap(self, deepest: int = 20) -> float:
        cards = [label for label in self.board.enabled if re.fullmatch(r"\w+[♣♦♥♠]", label)]
        undo = not cards or self.depth >= deepest or (self.depth and RANDOM.random() < 0.3)
        with speaking(language_for(self.person.locale)):
            label = tr_in("board button", "Undo") if undo else RANDOM.choice(cards)
        self.depth += -1 if undo else 1
        start = time.perf_counter()
        before, self.board = self.board, await self.person.press(self.board, label)
        assert self.board.id == before.id, self.board.text
        self.person.discord.forget()
        return time.perf_counter() - start


def shuttled(moves: int) -> History:
    """Deal 3 after about this many moves, all but three of them one card going to and fro."""
    line = "AH>f 2H>f 2S>3" + " 2H>6 2H>f" * ((moves - 3) // 2)
    return play_line(History(deal(WINERY, 3)), line, autoplay=False)


def store_games(path: Path, count: int) -> None:
    with closing(sqlite3.connect(path)) as connection, connection:
        columns = [row[1] for row in connection.execute("PRAGMA table_info(games)")][2:]
        connection.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            f"INSERT INTO games SELECT i, 1000 + i % 50000, {', '.join(columns)} "
            "FROM n, (SELECT * FROM games LIMIT 1)",
            [count],
        )


@asynccontextmanager
async def table(
    bot: str, *, stored: int = 0, moves: tuple[int, ...] = (0,), url: str = "", processes: int = 1
) -> AsyncIterator[tuple[BotProcess, list[Thumb]]]:
    """A running bot, and a player before each of its games. Their lengths cycle through `moves`."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        await stock_up(url := url or f"sqlite:///{folder}/winery.db")
        deals = spare_deals(WINERY)[:8]
        async with open_database(url) as database:
            for player in range(PLAYERS):
                spare, length = deals[player % len(deals)], moves[player % len(moves)]
                history = shuttled(length) if length else History(spare.cards)
                await start_game(
                    Services(database, None), Caller(player + 1, ""), spare, retry_of=history
                )
        if stored:
            store_games(folder / "winery.db", stored)
        async with Discord() as discord, AsyncExitStack() as stack:
            settings = {"DATABASE_URL": url, "WINERY_SHARD_COUNT": str(processes)}
            for shard in range(processes):
                process = await stack.enter_async_context(
                    running_bot(
                        discord,
                        folder,
                        shard,
                        module=BOTS[bot],
                        WINERY_SHARD_IDS=str(shard),
                        **settings,
                    )
                )
            servers = [(2 + player % processes) << 22 for player in range(PLAYERS)]
            people = [Person(discord, n, server, server) for n, server in enumerate(servers, 1)]
            thumbs = [Thumb(person, await person.slash("show")) for person in people]
            await flat_out(thumbs, 5 * PLAYERS)
            yield process, thumbs


async def flat_out(thumbs: list[Thumb], taps: int) -> float:
    """Taps a second, with every player tapping as soon as they are answered."""

    async def play(thumb: Thumb) -> None:
        for _ in range(taps // len(thumbs)):
            await thumb.tap()

    start = time.perf_counter()
    await asyncio.gather(*map(play, thumbs))
    return taps / (time.perf_counter() - start)


async def paced(thumbs: list[Thumb], rate: float, seconds: float) -> list[float]:
    """Latencies, with taps arriving at random at this rate in all."""
    end, latencies = time.perf_counter() + seconds, []

    async def play(thumb: Thumb) -> None:
        due = time.perf_counter()
        while (due := due + RANDOM.expovariate(rate / len(thumbs))) < end:
            await asyncio.sleep(due - time.perf_counter())
            latencies.append(await thumb.tap())

    await asyncio.gather(*map(play, thumbs))
    return latencies


async def capacity() -> None:
    """The two bots take turns, since this kind of machine changes speed from minute to minute."""
    async with table("baseline") as (_, usual), table("winery") as (_, ours):
        rounds = [(await flat_out(usual, 160), await flat_out(ours, 600)) for _ in range(7)]
        for name, thumbs, rates in zip(
            ("baseline", "winery"), (usual, ours), zip(*rounds, strict=True), strict=True
        ):
            rate = statistics.median(rates)
            cuts = statistics.quantiles(await paced(thumbs, rate / 2, 15), n=100)
            p50, p99 = cuts[49] * 1e3, cuts[98] * 1e3
            print(f"{name}: {rate:.0f} taps/s; at half of that, p50 {p50:.0f} ms, p99 {p99:.0f} ms")
    print(f"ratio {statistics.median(b / a for a, b in rounds):.1f}x")


def processor_seconds() -> dict[str, float]:
    """What this process's bots, and the test server's backends, have each used so far."""
    used = {"bots": 0.0, "server": 0.0}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            stat = (process / "stat").read_text().rpartition(")")[2].split()
            seconds = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
            if int(stat[1]) == os.getpid():
                used["bots"] += seconds
            elif b" winery_test_" in (process / "cmdline").read_bytes():
                used["server"] += seconds
    return used


async def postgresql() -> None:
    """SQLite, then PostgreSQL under one process and under two, taking turns."""
    if not SERVER:
        print("postgresql: skipped, as WINERY_TEST_POSTGRES names no server")
        return

    async def measure(thumbs: list[Thumb], taps: int = 240) -> tuple[float, ...]:
        before = processor_seconds()
        rate = await flat_out(thumbs, taps)
        return rate, *(
            (used - before[who]) / taps * 1e3 for who, used in processor_seconds().items()
        )

    async with (
        new_database() as first,
        new_database() as second,
        table("winery") as (_, on_sqlite),
        table("winery", url=first) as (_, one),
        table("winery", url=second, processes=2) as (_, two),
    ):
        tables = {"SQLite": on_sqlite, "PostgreSQL": one, "PostgreSQL, two processes": two}
        rounds = [{name: await measure(tables[name]) for name in tables} for _ in range(5)]
    for name in tables:
        rate, bots, server = map(statistics.median, zip(*(r[name] for r in rounds), strict=True))
        ratio = statistics.median(r[name][0] / r["SQLite"][0] for r in rounds)
        print(
            f"{name}: {rate:.0f} taps/s, {ratio:.2f} of SQLite; "
            f"CPU a tap: bot {bots:.1f} ms, server {server:.1f} ms"
        )


async def driver() -> None:
    """Plain aiosqlite against `sqlite_driver.Driver`, taking turns."""

    async def measure(thumbs: list[Thumb]) -> tuple[float, float]:
        before = processor_seconds()["bots"]
        return await flat_out(thumbs, 240), processor_seconds()["bots"] - before

    async with table("plain driver") as (_, plain), table("winery") as (_, ours):
        rounds = [(await measure(plain), await measure(ours)) for _ in range(9)]
    rate, cpu = (statistics.median(a[i] / b[i] for a, b in rounds) for i in (0, 1))
    print(f"plain aiosqlite: {rate:.2f} of the taps a second, {cpu:.2f} of the CPU time a tap")


def resident(bot: BotProcess) -> float:
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024 / 1e6


async def memory() -> None:
    async with table("winery") as (bot, thumbs):
        for done in range(10_000, 50_001, 10_000):
            await flat_out(thumbs, 10_000)
            print(
                f"{done} taps: {resident(bot):.0f} MB",
                flush=True,
            )


async def one_at_a_time(*groups: list[Thumb]) -> list[float]:
    """Each group's median milliseconds. They take turns, so that noise falls on all alike."""
    rounds = [[await RANDOM.choice(group).tap(deepest=2) for group in groups] for _ in range(500)]
    return [statistics.median(times) * 1e3 for times in zip(*rounds, strict=True)]


async def race() -> None:
    async with table("winery") as (_, thumbs):
        alone, (host, *guests) = thumbs[:20], (thumb.person for thumb in thumbs[20:])
        lobby = await host.slash("race")
        for guest in guests:
            await guest.press(lobby, "Join")
        await host.press(lobby, "Start")
        await asyncio.sleep(7)
        racers = [Thumb(person, await person.slash("show")) for person in (host, *guests)]
        solo, racing = await one_at_a_time(alone, racers)
    print(f"solo: {solo:.1f} ms; in a race of 20: {racing:.1f} ms; ratio {racing / solo:.2f}")


async def length() -> None:
    async with table("winery", moves=(5, 500)) as (_, thumbs):
        early, late = await one_at_a_time(thumbs[::2], thumbs[1::2])
    print(f"move 5: {early:.1f} ms; move 500: {late:.1f} ms; ratio {late / early:.2f}")


async def language() -> None:
    async with table("winery") as (_, thumbs):
        for thumb in thumbs[PLAYERS // 2 :]:
            thumb.person.locale = "de"
            thumb.board = await thumb.person.slash("show")
        english, german = await one_at_a_time(thumbs[:16], thumbs[24:])  # The same eight deals.
    print(f"English: {english:.2f} ms; German: {german:.2f} ms; ratio {german / english:.2f}")


async def size() -> None:
    async with (
        table("winery", stored=100_000) as (_, few),
        table("winery", stored=10**6) as (_, many),
    ):
        small, large = await one_at_a_time(few, many)
    print(f"100,000 games: {small:.1f} ms; a million: {large:.1f} ms; ratio {large / small:.2f}")


async def flood() -> None:
    """A thousand players at the same instant, each asking for a picture."""
    async with table("winery") as (_, thumbs):
        discord = thumbs[0].person.discord
        asked = [await Person(discord, 1000 + n).start("rules") for n in range(1000)]
        busy = sum("very busy" in shown.text for shown in await asyncio.gather(*map(answer, asked)))
    slowest = max(exchange.acknowledged_after for exchange in asked)
    print(
        f"{len(asked) - busy} served, {busy} told it is busy; slowest first reply {slowest:.1f} s"
    )


if __name__ == "__main__":
    with Solver() as solver:
        solver.warmed.result()  # Or each bot would compile it while being measured.
    for part in (capacity, race, memory, length, language, size, flood, driver, postgresql):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            asyncio.run(part())

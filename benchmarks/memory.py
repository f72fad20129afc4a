"""Resident memory of the bot and its worker together, with no setting. Linux only.

python -m benchmarks.memory [cold|warm]…    whether the cache is empty; by default both
"""

import asyncio
import re
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.known import winning_line
from tests.loopback.discord import Discord, Exchange
from tests.loopback.people import Person
from tests.loopback.process import running_bot

_HARDEST = (
    ("klondike", 1),
    ("lasker", 1),
    ("freecell", 11982),
    ("streets-and-alleys", 3),
    ("winery", 31),
    ("castles-end", 1),
    ("martha", 1),
    ("good-measure", 27),
)
"""The last fills the worker's memory, and no new worker is started after it."""


def family(pid: int) -> list[int]:
    """A process, and each that descends from it."""
    children = []
    with suppress(OSError):  # It may end at any moment, and so may each of its threads.
        for task in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                children += map(int, (task / "children").read_text().split())
    return [pid, *chain.from_iterable(map(family, children))]


def resident(pid: int) -> list[float]:
    """The megabytes of each process of a family."""
    sizes = []
    for one in family(pid):
        with suppress(OSError, TypeError):
            size = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{one}/status").read_text())[1]
            sizes.append(int(size) * 1024 / 1e6)
    return sizes


async def patiently(asked: Exchange) -> object:
    return await asyncio.wait_for(asked.answer, 600)


async def dailies(discord: Discord) -> None:
    person = Person(discord, 1)
    for game in ("winery", "fortress"):
        assert (await patiently(await person.start("daily", game=game))).files
    await person.slash("puzzle")


async def hints(discord: Discord) -> None:
    """Each is another player's, as on a slow machine one would use up their solver time."""
    for player, (game, number) in enumerate(_HARDEST, 100):
        await (person := Person(discord, player)).slash("new", game=game, deal=number)
        await patiently(await person.start_press(await person.slash("hint"), "Hint anyway"))


async def replays(discord: Discord) -> None:
    person = Person(discord, 2)
    for game, number in (("winery", 3), ("fortress", 3), ("winery", 1)):
        await person.slash("new", game=game, deal=number)
        won = await person.slash("move", moves=winning_line(game, number))
        assert (await person.press(await person.press(won, "More"), "Replay")).files
        await patiently(await person.start_press(won, "Review"))


async def peaks(cold: bool) -> AsyncIterator[tuple[str, float, float]]:
    """For each part: its name, the peak of all processes together, and the worker's own."""
    samples: list[list[float]] = []

    async def watch(pid: int) -> None:
        while True:
            samples.append(resident(pid))
            await asyncio.sleep(0.05)

    with TemporaryDirectory() as name:
        settings = {"NUMBA_CACHE_DIR": f"{name}/cache", "TMPDIR": name} if cold else {}
        async with Discord() as discord, running_bot(discord, Path(name), **settings) as bot:
            watching = asyncio.create_task(watch(bot.process.pid))
            for part in (dailies, hints, replays):
                await part(discord)
                yield part.__name__, max(map(sum, samples)), max(sum(one[1:]) for one in samples)
                samples.clear()
            watching.cancel()


async def main() -> None:
    for cache in sys.argv[1:] or ("cold", "warm"):
        async for part, total, worker in peaks(cache == "cold"):
            print(f"{cache}, {part}: peak {total:.0f} MB, the worker's {worker:.0f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main())

"""Resident memory of the bot and its worker together, from a cold first start. Linux only.

python -m benchmarks.memory
"""

import asyncio
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.known import winning_line
from tests.loopback.discord import Discord, Exchange
from tests.loopback.people import Person
from tests.loopback.process import running_bot

_HARDEST = (
    ("good-measure", 27),
    ("freecell", 11982),
    ("streets-and-alleys", 3),
    ("winery", 31),
    ("lasker", 1),
    ("klondike", 1),
)


def resident(pid: int) -> float:
    """Megabytes, with those of its children."""
    with suppress(OSError, TypeError):  # It may end at any moment.
        own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for task in tasks for child in task.read_text().split()]
        return own * 1024 / 1e6 + sum(map(resident, children))
    return 0


async def patiently(asked: Exchange) -> object:
    return await asyncio.wait_for(asked.answer, 600)


async def dailies(person: Person) -> None:
    for game in ("winery", "fortress"):
        assert (await patiently(await person.start("daily", game=game))).files
    await person.slash("puzzle")


async def hints(person: Person) -> None:
    for game, number in _HARDEST:
        await person.slash("new", game=game, deal=number)
        await patiently(await person.start("hint"))


async def replays(person: Person) -> None:
    for game, number in (("winery", 3), ("fortress", 3), ("winery", 1)):
        await person.slash("new", game=game, deal=number)
        won = await person.slash("move", moves=winning_line(game, number))
        assert (await person.press(await person.press(won, "More"), "Replay")).files
        await patiently(await person.start_press(won, "Review"))


async def measure() -> None:
    samples: list[float] = []

    async def watch(pid: int) -> None:
        while True:
            samples.append(resident(pid))
            await asyncio.sleep(0.05)

    with TemporaryDirectory() as name:
        folder = Path(name)
        settings = {"NUMBA_CACHE_DIR": f"{name}/nothing-compiled"}
        async with Discord() as discord, running_bot(discord, folder, **settings) as bot:
            watching = asyncio.create_task(watch(bot.process.pid))
            for number, part in enumerate((dailies, hints, replays), 1):
                await part(Person(discord, number))
                print(f"{part.__name__}: peak {max(samples):.0f} MB", flush=True)
                samples.clear()
            watching.cancel()


if __name__ == "__main__":
    asyncio.run(measure())

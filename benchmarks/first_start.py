"""How long 40 newcomers wait in the first minute, with an empty database and nothing compiled.

python -m benchmarks.first_start
"""

import asyncio
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.loopback.discord import Discord, Exchange
from tests.loopback.people import Person, answer
from tests.loopback.process import running_bot, until
from tests.shown import Shown

NEWCOMERS = 40
SECONDS = 60
_COMMANDS = {
    "new": ("new", {}),
    "new klondike": ("new", {"game": "klondike"}),
    "learn": ("learn", {}),
    "puzzle": ("puzzle", {}),
    "race": ("race", {}),
}


class Tally:
    def __init__(self) -> None:
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.refusals: list[str] = []

    async def timed(self, name: str, exchange: Exchange) -> Shown:
        """An answer with neither a board nor a race's post counts as a refusal."""
        shown = await answer(exchange)
        self.waits[name].append(time.perf_counter() - exchange.sent_at)
        if not (shown.files or "Join" in shown.enabled):
            self.refusals.append(f"{name}: {shown.text}")
        return shown


async def arrive(discord: Discord, number: int, tally: Tally) -> float:
    """Every tenth also starts a race with a friend. Gives the seconds until its countdown."""
    await asyncio.sleep(SECONDS * number / NEWCOMERS)
    person = Person(discord, 1000 + number)
    for name, (command, options) in _COMMANDS.items():
        shown = await tally.timed(name, await person.start(command, **options))
    if number % 10 or "Start" not in shown.enabled:
        return 0
    lobby = await Person(discord, 2000 + number).press(shown, "Join")
    pressed = await person.start_press(lobby, "Start")
    await tally.timed("Start", pressed)
    await until(lambda: "My board" in discord.messages[lobby.id].enabled, 600)
    return time.perf_counter() - pressed.sent_at


async def measure() -> None:
    tally = Tally()
    with TemporaryDirectory() as name:
        settings = {"NUMBA_CACHE_DIR": f"{name}/cache", "TMPDIR": name}
        async with Discord() as discord, running_bot(discord, Path(name), **settings):
            starts = await asyncio.gather(*(arrive(discord, n, tally) for n in range(NEWCOMERS)))
    slowest = ", ".join(f"{name} {max(waits):.2f} s" for name, waits in tally.waits.items())
    print(f"slowest waits: {slowest}")
    print(f"longest from Start to the countdown: {max(starts):.0f} s")
    print(f"{len(tally.refusals)} refused", *tally.refusals, sep="\n", flush=True)


if __name__ == "__main__":
    asyncio.run(measure())

"""A bystander's taps beside one greedy player of each kind. Linux only.

python -m benchmarks.greedy
"""

import asyncio
import statistics
from collections.abc import Awaitable, Callable
from itertools import count, cycle, islice

from benchmarks.load import Thumb, paced, table
from tests.loopback.people import Person
from tests.stocked import spare_deals
from winery.engine.rules import FORTRESS, WINERY

_BURST = 260
_A_SECOND = 5
_SECONDS = 6
_ROUNDS = 6
_SPARES = cycle([*spare_deals(WINERY), *spare_deals(FORTRESS)])
_NUMBERS = count(27)

Ask = Callable[[], Awaitable[object]]


async def replays(person: Person) -> Ask:
    """Of games that differ, since a replay that has been drawn is kept."""
    wins = []
    for spare in islice(_SPARES, 4):
        await person.slash("new", game=spare.cards.rules.id, deal=spare.number)
        won = await person.slash("move", moves=spare.rating.line)
        wins.append(await person.press(won, "More"))
    turns = cycle(wins)
    return lambda: person.start_press(next(turns), "Replay")


async def hard_deals(person: Person) -> Ask:
    return lambda: person.start("new", game="good-measure", deal=next(_NUMBERS))


async def downloads(person: Person) -> Ask:
    for _ in range(150):
        await person.slash("new", deal=3)
    return lambda: person.start("mydata")


async def charts(person: Person) -> Ask:
    return lambda: person.start("stats")


async def taps(person: Person) -> Ask:
    board = await person.slash("new", deal=1)
    return lambda: person.start_press(board, "8♦")


async def pester(ask: Ask) -> None:
    """A burst within a second or two, and then a steady stream."""
    for asked in count():
        await ask()
        await asyncio.sleep(0.005 if asked < _BURST else 1 / _A_SECOND)


async def beside(thumbs: list[Thumb], ask: Ask) -> list[float]:
    greedy = asyncio.create_task(pester(ask))
    latencies = await paced(thumbs, 30, _SECONDS)
    greedy.cancel()
    return latencies


def p99(latencies: list[float]) -> float:
    return statistics.quantiles(latencies, n=100)[98] * 1e3


async def main() -> None:
    """Quiet and greedy spells take turns, and each greedy spell is a fresh player's."""
    async with table("winery") as (_, thumbs):
        people = (Person(thumbs[0].person.discord, number) for number in count(1000))
        for kind in (replays, downloads, charts, taps, hard_deals):
            quiet, pestered = [], []
            for _ in range(_ROUNDS):
                ask = await kind(next(people))
                quiet += await paced(thumbs, 30, _SECONDS)
                pestered += await beside(thumbs, ask)
            alone, beset = p99(quiet), p99(pestered)
            print(
                f"{kind.__name__}: p99 {beset:.0f} ms, quiet {alone:.0f} ms, {beset / alone:.1f}x"
            )


if __name__ == "__main__":
    asyncio.run(main())

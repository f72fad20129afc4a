"""Where puzzles come from: the stock, and each day's."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from winery.data.modes import puzzle as stored
from winery.data.storage.database import Connection
from winery.engine.position import Position
from winery.engine.puzzles import TAPS_BY_GRADE, Puzzle, require_puzzles
from winery.engine.rules import WINERY, Rules
from winery.play.game.dealing import Supply, restock, supply_cards
from winery.play.modes.daily.deals import days_to_prepare, made_once
from winery.play.players.fingerprints import seed_for
from winery.play.runtime.services import Services
from winery.solver.calibration import spare_puzzles
from winery.solver.client import ANYONE

MOST_TAPS = TAPS_BY_GRADE["expert"][-1]
WEEK = (3, 4, 4, 5, 5, 6, 6)
"""The daily puzzle's taps, from Monday."""
STOCK = 6
"""Puzzles kept ready for each game and length, which is as many as a sprint takes."""


@dataclass(frozen=True)
class Puzzles(Supply[Puzzle]):
    """The puzzles of one game that take this many taps."""

    rules: Rules
    taps: int

    async def is_full(self, connection: Connection) -> bool:
        return await stored.count_puzzles(connection, self.rules, self.taps) >= STOCK

    async def add(self, connection: Connection, stock_id: int, found: Puzzle) -> None:
        await stored.add_puzzle(connection, stock_id, self.taps, found)

    async def take(self, connection: Connection) -> Puzzle | None:
        return await stored.take_puzzle(connection, self.rules, self.taps)

    def spares(self) -> dict[str, tuple[Position, Puzzle]]:
        spares = (one for one in spare_puzzles(self.rules) if one.taps == self.taps)
        return {f"puzzle {self.rules.id} {one.line}": (one.position, one) for one in spares}

    async def search(self, services: Services, seed: str, player: int | None) -> Puzzle:
        return await services.solver.find_puzzle(self.rules, self.taps, seed, player)


async def choose_puzzle(services: Services, rules: Rules, taps: int, player: int | None) -> Puzzle:
    """Return a puzzle that the player has not had, and stock the next length, which may follow."""
    require_puzzles(rules)
    puzzle = await supply_cards(services, Puzzles(rules, taps), player)
    restock(services, Puzzles(rules, min(taps + 1, MOST_TAPS)))
    return puzzle


async def daily_puzzle(services: Services, day: date, player: int | None = None) -> Puzzle:
    async def make() -> Puzzle:
        seed = await seed_for(services, "puzzle", day)
        return await services.solver.find_puzzle(WINERY, WEEK[day.weekday()], seed, player)

    return await made_once(
        services,
        lambda connection: stored.load_daily_puzzle(connection, day),
        make,
        lambda connection, made: stored.save_daily_puzzle_once(connection, day, made),
    )


async def prepare_daily_puzzles(services: Services) -> None:
    for day in days_to_prepare(services.now()):
        job = partial(daily_puzzle, services, day, ANYONE)
        services.background.add(("puzzle", day), job, first=True)

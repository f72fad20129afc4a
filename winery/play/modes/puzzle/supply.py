"""Where puzzles come from: the stock, and each day's."""

from datetime import date
from functools import partial

from winery.data.modes.puzzle import (
    add_puzzle,
    count_puzzles,
    load_daily_puzzle,
    save_daily_puzzle_once,
    take_puzzle,
)
from winery.engine.puzzles import TAPS_BY_GRADE, Puzzle, require_puzzles
from winery.engine.rules import WINERY, Rules
from winery.play.game.dealing import choose_spare
from winery.play.modes.daily.deals import days_to_prepare
from winery.play.players.fingerprints import seed_for
from winery.play.runtime.services import Services
from winery.solver.calibration import spare_puzzles
from winery.solver.client import ANYONE

MOST_TAPS = TAPS_BY_GRADE["expert"][-1]
WEEK = (3, 4, 4, 5, 5, 6, 6)
"""The daily puzzle's taps, from Monday."""
STOCK = 4


async def choose_puzzle(services: Services, rules: Rules, taps: int, player: int | None) -> Puzzle:
    """No player gets one twice. It waits only if the stock is empty and no spare will do."""
    require_puzzles(rules)
    async with services.database.write() as connection:
        stocked = await take_puzzle(connection, rules, taps)
    for length in (taps, min(taps + 1, MOST_TAPS)):
        restock_puzzles(services, rules, length)
    if stocked:
        return stocked
    spares = {
        f"puzzle {rules.id} {one.line}": one for one in spare_puzzles(rules) if one.taps == taps
    }
    if key := await choose_spare(services, {k: one.position for k, one in spares.items()}, player):
        return spares[key]
    return await services.solver.find_puzzle(rules, taps, str(services.random.random()), player)


def restock_puzzles(services: Services, rules: Rules, taps: int) -> None:
    services.background.add(("puzzles", rules.id, taps), partial(_stock_one, services, rules, taps))


async def daily_puzzle(services: Services, day: date, player: int | None = None) -> Puzzle:
    async with services.database.read() as connection:
        if stored := await load_daily_puzzle(connection, day):
            return stored
    seed = await seed_for(services, "puzzle", day)
    puzzle = await services.solver.find_puzzle(WINERY, WEEK[day.weekday()], seed, player)
    async with services.database.write() as connection:
        await save_daily_puzzle_once(connection, day, puzzle)
    return await daily_puzzle(services, day)


async def prepare_daily_puzzles(services: Services) -> None:
    for day in days_to_prepare(services.now()):
        services.background.add(
            ("puzzle", day), partial(daily_puzzle, services, day, ANYONE), first=True
        )


async def _stock_one(services: Services, rules: Rules, taps: int) -> None:
    async with services.database.read() as connection:
        if await count_puzzles(connection, rules, taps) >= STOCK:
            return
    puzzle = await services.solver.find_puzzle(rules, taps, str(services.random.random()))
    async with services.database.write() as connection:
        await add_puzzle(connection, services.new_id(), taps, puzzle)
    restock_puzzles(services, rules, taps)

"""Opening the services: the database, the solver and the background work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from winery.data.records import grade_of
from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.puzzles import TAPS_BY_GRADE
from winery.engine.rules import WINERY
from winery.play.game.dealing import levels_of, restock
from winery.play.modes.daily.deals import DAILY_GAMES, warn_if_seed_changed
from winery.play.modes.puzzle.supply import restock_puzzles
from winery.play.runtime.services import Services
from winery.solver.client import Solver


@asynccontextmanager
async def open_services(database_url: str, daily_seed: str = "") -> AsyncIterator[Services]:
    async with open_database(database_url) as database:
        with Solver(small_host=True) as solver:
            solver.submit("advise", deal(WINERY, 3))  # Compiles the proof, which hints need.
            services = Services(database, solver, daily_seed=daily_seed)
            await warn_if_seed_changed(services)
            for rules in DAILY_GAMES:
                for level in levels_of(rules):
                    restock(services, rules, grade_of(level))
            for taps in TAPS_BY_GRADE["easy"]:
                restock_puzzles(services, WINERY, taps)
            working = asyncio.create_task(services.background.run())
            try:
                yield services
            finally:
                working.cancel()
                await asyncio.wait([working])

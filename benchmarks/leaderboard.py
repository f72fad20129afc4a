"""Leaderboard pages with 100,000 players and a million results, and at a tenth of that.

Also the day's post of a server whose 300 members have played every daily every day for a year.

python -m benchmarks.leaderboard
"""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import product
from random import Random
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from winery.data import tables
from winery.data.installation import write_fact
from winery.data.modes.daily import DAILIES, GLOBAL, Result
from winery.data.posts import add_day_post, insert_post
from winery.data.records import Rating
from winery.data.server.divisions import Place, replace_places
from winery.data.storage.database import Database, open_database
from winery.play.calendar.days import DAY, Period
from winery.play.modes.daily.standings import OVERALL, PAGE, PRUNED_ON, leaderboard, record
from winery.play.posts import TODAY as DAY_POST
from winery.play.runtime.services import Caller, Services
from winery.play.server.day_post import current_day_post
from winery.play.server.divisions import division_table, draw_if_due, week_of
from winery.solver.client import Solver

NOW = datetime.now(UTC).replace(hour=12)
TODAY = NOW.date()
SERVER, OLD_SERVER, POST = 1, 2, 1
REGULARS = 300
DIVISION = 10
DAYS = [TODAY - ago * DAY for ago in (0, 1, 7, 30)]
YEAR = [TODAY - ago * DAY for ago in range(365)]
PERIODS = [
    *((period, TODAY) for period in Period),
    *((period, period.before(TODAY)) for period in Period if period is not Period.ALL),
]


def some_result(random: Random, player: int, game: str, day: date) -> Result:
    won, moves = random.random() < 0.7, random.randint(80, 130)
    points = 8000 // moves if won else random.randint(0, 30)
    return Result(player, game, day, 1, won, False, 52 if won else points, moves, 0, 300, points)


async def fill(database: Database, players: int) -> None:
    """The worst case: everyone is on every board, and all are in one server."""
    random, games = Random(1), list(DAILIES)
    for first in range(1, players + 1, 1000):
        ids = range(first, first + 1000)
        results = [
            vars(some_result(random, player, game, day))
            for player in ids
            for game, day in product(games, YEAR if player <= REGULARS else DAYS)
        ]
        members = [
            {"player_id": player, "server_id": server, "name": "name"}
            for player in ids
            for server in (SERVER, OLD_SERVER)[: 1 + (player <= REGULARS)]
        ]
        async with database.write() as connection:
            await connection.execute(tables.results.insert(), results)
            await connection.execute(tables.members.insert(), members)
    async with database.write() as connection:
        for (period, day), game, server in product(
            PERIODS, (*games, OVERALL), (GLOBAL, SERVER, OLD_SERVER)
        ):
            size = REGULARS if server == OLD_SERVER else players
            await connection.execute(board(period, day, game, server, size))
        deals = [
            {"day": day, "daily": game, "deal": "", "rating": Rating("winnable")}
            for game, day in product(games, YEAR)
        ]
        await connection.execute(tables.dailies.insert(), deals)
        for server, size in ((SERVER, players), (OLD_SERVER, REGULARS)):
            places = [Place(n + 1, 1 + n // DIVISION, 0) for n in range(size)]
            await replace_places(connection, week_of(server, TODAY), places, NOW)
        await write_fact(connection, PRUNED_ON, str(TODAY))
        await insert_post(connection, POST, DAY_POST)
        await add_day_post(connection, OLD_SERVER, TODAY, POST)


def board(period: Period, day: date, game: str, server: int, players: int) -> sa.Insert:
    """A plain sum stands in for each score, as reading a page does not depend on the rule."""
    result = tables.results.c
    key = map(sa.literal, (period.key(day), game, server))
    rows = sa.select(result.player_id, *key, sa.func.sum(result.points))
    rows = rows.where(result.day.between(*period.span(day))).group_by(result.player_id)
    if game != OVERALL:
        rows = rows.where(result.daily == game)
    rows = rows.where(result.player_id <= players)
    return tables.standings.insert().from_select(list(tables.standings.c), rows)


async def measure(players: int, solver: Solver) -> dict[str, float]:
    times: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        times[name].append(time.process_time() - start)

    with TemporaryDirectory() as folder:
        async with open_database(f"sqlite:///{folder}/boards.db") as database:
            await fill(database, players)
            services = Services(database, solver, lambda: NOW)
            random, pages = Random(2), (1, players // PAGE // 2, players // PAGE)
            for (period, day), rules, server, page in product(
                PERIODS, (*DAILIES.values(), None), (GLOBAL, SERVER), pages
            ):
                viewer = Caller(random.randint(1, players), "", SERVER)
                with timed("median page"):
                    await leaderboard(services, viewer, rules, period, day, server, page)
            for n in range(1, 22):
                with timed("a division's table"):
                    viewer = Caller(random.randint(1, players), "", SERVER)
                    _, division = await division_table(services, viewer, TODAY, last_week=False)
                assert division
                assert len(division.entries) == DIVISION
                with timed("drawing divisions"):
                    await draw_if_due(services, week_of(OLD_SERVER, TODAY - 7 * n * DAY))
                for name, player in (("a result", players - n), ("a regular's result", n)):
                    with timed(name):
                        async with database.write() as connection:
                            await record(connection, some_result(random, player, "winery", TODAY))
                with timed("the day's post"):
                    day_post = await current_day_post(services, POST)
                assert day_post
                assert day_post.streak == len(YEAR)
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    return {"slowest page": max(times["median page"]), **medians}


async def main() -> None:
    with Solver() as solver:
        small, large = await measure(10_000, solver), await measure(100_000, solver)
    for name in small:
        print(
            f"{name:18} {small[name] * 1e3:5.1f} ms at a tenth, {large[name] * 1e3:5.1f} ms in full"
        )


if __name__ == "__main__":
    asyncio.run(main())

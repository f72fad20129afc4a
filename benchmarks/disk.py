"""The disk that a year of 300 members takes, at three games a day each.

It stores three days of games through the real queries, and scales them to a year. Ten games are
open at once, and grow as they are played. Each has 97 made-up moves, a par of 77 and two undone
turns. A third have a hint, a third are reviewed, and a tenth are never finished.

python -m benchmarks.disk
"""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from winery.data.game.advice import note_help, save_review
from winery.data.game.games import Game, ModeName, Status, insert_game, save_game
from winery.data.modes.daily import DAILIES, Result, save_result
from winery.data.records import Plan, Rating
from winery.data.storage.backup import back_up_daily
from winery.data.storage.backup_folder import DAILY_COPIES, ROOM_FOR_EARLIER_COPIES
from winery.data.storage.database import Connection, open_database
from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import CELLS, HOME, PILES, Move
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import WINERY
from winery.play.game.advice import Outcome, Review
from winery.play.modes.daily.attempts import DailyAttempt
from winery.play.runtime.services import first_id_at
from winery.solver.answers import Moment

MEMBERS, DAYS, YEAR = 300, 3, 365
REVIEW_DAYS = 30
AT_ONCE = 10
START = datetime(2026, 3, 1, tzinfo=UTC)


def made_up_win(random: Random, other_moves: int) -> tuple[Move, ...]:
    """Each suit goes home in order, among moves of any card to any place."""
    cards = sorted(DECK, key=lambda card: card.rank + random.uniform(0, 1) + 0.7 * card.suit)
    moves = [Move(card, HOME) for card in cards]
    for _ in range(other_moves):
        other = Move(random.choice(DECK), random.choice(PILES[:10] + CELLS[:2]))
        moves.insert(random.randrange(len(moves)), other)
    return tuple(moves)


def stages(random: Random, game: Game) -> list[Game]:
    """The game when it is dealt, half played, and left."""
    turns: list[tuple[Move, ...]] = []
    for move in made_up_win(random, 45):
        turns.append((*turns.pop(), move) if turns and move.to == HOME else (move,))
    start, plan = game.history.start, None
    if random.random() < 1 / 3:
        plan = Plan(write_board(start), write_moves(made_up_win(random, 15)))
    half = replace(game, history=History(start, tuple(turns[:20])), plan=plan, revision=1)
    left = replace(
        half,
        history=History(start, tuple(turns), tuple(random.sample(turns, 2))),
        status=Status.WON if random.random() < 0.9 else Status.PLAYING,
        revision=2,
        seconds=random.uniform(100, 900),
        touched_at=game.started_at + timedelta(seconds=random.uniform(100, 900)),
        recent="8D AS,2H,",
    )
    return [game, half, left]


def games(random: Random, *, dailies: bool) -> Iterator[list[Game]]:
    players = [random.getrandbits(60) for _ in range(MEMBERS)]
    for day in range(DAYS):
        midnight = START + timedelta(days=day)
        plays = [(player, slot) for player in players for slot in range(len(DAILIES))]
        for index, (player, slot) in enumerate(random.sample(plays, len(plays))):
            now = midnight + timedelta(days=index / len(plays), seconds=random.random())
            number = 1 + day * len(DAILIES) + slot if dailies else random.randrange(1, 10**9)
            rating = Rating("winnable", write_moves(made_up_win(Random(number), 25)), False, 7)
            game_id = first_id_at(now) | random.getrandbits(20)
            history = History(deal(WINERY, number))
            game = Game(game_id, player, history, number, None, now, now, rating=rating)
            if dailies:
                game = replace(game, mode=ModeName.DAILY, number=None, day=now.date(), typed=slot)
                game = DailyAttempt(midnight + timedelta(days=1)).stored_in(game)
            yield stages(random, game)


async def store(connection: Connection, random: Random, together: list[list[Game]]) -> None:
    for dealt, _, _ in together:
        await insert_game(connection, dealt)
    for stage in (1, 2):
        for game in random.sample(together, len(together)):
            await save_game(connection, game[stage], expected=stage - 1)
    for _, _, left in together:
        reviewed = random.random() < 1 / 3
        if left.day:
            daily = list(DAILIES)[left.typed]
            scores = random.randrange(70, 130), 2, round(left.seconds), random.randrange(100)
            result = Result(left.owner_id, daily, left.day, left.id, True, False, 52, *scores)
            await save_result(connection, result)
        if left.plan or reviewed:
            await note_help(connection, left.owner_id, left.id, left.touched_at)
        if reviewed and random.random() < REVIEW_DAYS / YEAR:  # Only this share is still kept.
            moments = [Moment(at, made_up_win(random, 10), 3) for at in (5, 20, 40)]
            finding = Review(Outcome.WON, moments).as_json()
            await save_review(connection, left.owner_id, left, finding)


def sizes(path: Path) -> dict[str, int]:
    """The bytes in each table, with its indexes."""
    query = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1"
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute(query))


def column_sizes(path: Path) -> dict[str, float]:
    with closing(sqlite3.connect(path)) as connection:
        return {
            name: connection.execute(
                f"SELECT total(length(CAST({name} AS BLOB))) / count(*) FROM games"
            ).fetchone()[0]
            for name in ("deal", "turns", "undone", "rating", "plan", "state")
        }


async def measure(path: Path, *, dailies: bool) -> None:
    url, random, scale = f"sqlite:///{path}", Random(1), YEAR / DAYS / 1e6
    async with open_database(url) as database:
        empty, played = sizes(path), games(random, dailies=dailies)
        async with database.write() as connection:
            while together := list(islice(played, AT_ONCE)):
                await store(connection, random, together)
    grown = {name: (size - empty[name]) * scale for name, size in sizes(path).items()}
    backup = await back_up_daily(url, START.date())
    assert backup
    live, copy = sum(grown.values()), backup.stat().st_size * scale
    copies = 1 + min(DAILY_COPIES - 1, max(1, int(ROOM_FOR_EARLIER_COPIES / 1e6 / copy)))
    print("Three dailies a day" if dailies else "Three games a day, each on cards of its own")
    print("  bytes a game:", *(f"{name} {size:.0f}" for name, size in column_sizes(path).items()))
    print("  MB a year:", *(f"{name} {size:.0f}" for name, size in grown.items() if size))
    print(f"  database {live:.0f} MB, one copy {copy:.0f} MB")
    print(f"  with the {copies} copies that are kept {live + copies * copy:.0f} MB")


def main() -> None:
    for dailies in (True, False):
        with TemporaryDirectory() as folder:
            asyncio.run(measure(Path(folder) / "winery.db", dailies=dailies))


if __name__ == "__main__":
    main()

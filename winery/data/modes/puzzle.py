"""Puzzles in stock, each day's puzzle and its results, and second chances."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

import sqlalchemy as sa

from winery.data.game.games import Game, ModeName, Status
from winery.data.records import LosingChoice
from winery.data.storage.database import Connection, put, put_once
from winery.data.tables import daily_puzzles, games, puzzle_results, puzzle_stock, second_chances
from winery.engine.cards import CARDS
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.puzzles import Puzzle
from winery.engine.rules import GAMES, Rules


async def count_puzzles(connection: Connection, rules: Rules, taps: int) -> int:
    query = sa.select(sa.func.count()).select_from(puzzle_stock)
    return await connection.scalar(query.filter_by(rules=rules.id, taps=taps)) or 0


async def add_puzzle(connection: Connection, puzzle_id: int, taps: int, puzzle: Puzzle) -> None:
    kind = {"rules": puzzle.position.rules.id, "taps": taps}
    await put(connection, puzzle_stock, {"id": puzzle_id, "puzzle": write_puzzle(puzzle), **kind})


async def take_puzzle(connection: Connection, rules: Rules, taps: int) -> Puzzle | None:
    one = sa.select(sa.func.min(puzzle_stock.c.id)).filter_by(rules=rules.id, taps=taps)
    taken = puzzle_stock.delete().where(puzzle_stock.c.id == one.correlate(None).scalar_subquery())
    text = await connection.scalar(taken.returning(puzzle_stock.c.puzzle))
    return read_puzzle(text) if text else None


async def load_daily_puzzle(connection: Connection, day: date) -> Puzzle | None:
    text = await connection.scalar(sa.select(daily_puzzles.c.puzzle).filter_by(day=day))
    return read_puzzle(text) if text else None


async def save_daily_puzzle_once(connection: Connection, day: date, puzzle: Puzzle) -> None:
    await put_once(connection, daily_puzzles, day=day, puzzle=write_puzzle(puzzle))


async def puzzle_entry(connection: Connection, player_id: int, day: date) -> int | None:
    """Return the id of the player's game at that day's puzzle."""
    query = sa.select(puzzle_results.c.game_id).filter_by(player_id=player_id, day=day)
    game_id: int | None = await connection.scalar(query)
    return game_id


async def save_puzzle_result(
    connection: Connection, player_id: int, day: date, game_id: int, *, solved: bool
) -> None:
    values = {"player_id": player_id, "day": day, "game_id": game_id, "solved": solved}
    await put(connection, puzzle_results, values)


def write_puzzle(puzzle: Puzzle) -> str:
    """Write a line with the game, the goal and the answer, then the board."""
    head = f"{puzzle.position.rules.id} {puzzle.goal.code} {write_moves(puzzle.line)}"
    return f"{head}\n{write_board(puzzle.position)}"


def read_puzzle(text: str) -> Puzzle:
    head, board = text.split("\n", 1)
    rules, goal, line = head.split(" ", 2)
    return Puzzle(read_printed_board(board, GAMES[rules]), CARDS[goal], read_printed_moves(line))


_IS_WAITING = second_chances.c.finding.is_not(None)
_AFTER_GIVING_UP, _AFTER_LEAVING = timedelta(hours=1), timedelta(days=1)
_MOST_WAITING = 3
"""For one player. Their other games are not searched until they have tried one."""
_SEARCHES_AT_A_TIME = 20


async def games_to_search(
    connection: Connection, modes: Collection[str], now: datetime, first_id: int, last_day: date
) -> list[int]:
    """Return each player's latest game that was given up or left, and has not been searched."""
    theirs = sa.select(sa.func.count()).where(second_chances.c.player_id == games.c.owner_id)
    given_up = (games.c.status == Status.GIVEN_UP) & (games.c.touched_at <= now - _AFTER_GIVING_UP)
    left = (games.c.status == Status.PLAYING) & (games.c.touched_at <= now - _AFTER_LEAVING)
    latest = sa.func.max(games.c.id)
    query = sa.select(latest).where(
        games.c.id >= first_id,
        games.c.mode.in_(modes),
        games.c.turns != "",
        given_up | (left & (games.c.mode == ModeName.SOLO)),
        sa.or_(games.c.day.is_(None), games.c.day <= last_day),
        theirs.where(second_chances.c.game_id == games.c.id).scalar_subquery() == 0,
        theirs.where(_IS_WAITING).scalar_subquery() < _MOST_WAITING,
    )
    query = query.group_by(games.c.owner_id).order_by(latest.desc()).limit(_SEARCHES_AT_A_TIME)
    return list(await connection.scalars(query))


async def save_search(connection: Connection, game: Game, finding: LosingChoice | None) -> None:
    """Store what a search of the game found, unless it has been searched already."""
    key = {"player_id": game.owner_id, "game_id": game.id}
    await put_once(connection, second_chances, **key, finding=finding)


async def waiting_chances(connection: Connection, player_id: int) -> dict[int, LosingChoice]:
    """Return the second chances to deal, oldest first, by the id of the game that was lost."""
    query = sa.select(second_chances.c.game_id, second_chances.c.finding).where(_IS_WAITING)
    rows = await connection.execute(query.filter_by(player_id=player_id).order_by("game_id"))
    return {row.game_id: row.finding for row in rows}


async def mark_dealt(connection: Connection, player_id: int, game_id: int) -> None:
    update = second_chances.update().filter_by(player_id=player_id, game_id=game_id)
    await connection.execute(update.values(finding=None))

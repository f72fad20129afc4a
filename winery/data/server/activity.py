"""What a server's members have played, leaving out voided results and excluded players."""

from datetime import date
from typing import Any

import sqlalchemy as sa

from winery.data.playing.dailies import Result
from winery.data.storage.database import Connection
from winery.data.tables import (
    dailies,
    daily_puzzles,
    exclusions,
    games,
    members,
    puzzle_results,
    results,
    voided,
)
from winery.engine.rules import GAMES

_JOINED_ON = sa.func.coalesce(members.c.since, date(2000, 1, 1))
_ANY_GAME = results.c.rules.in_(list(GAMES))
"""Always true. It lets the database use the primary key, instead of scanning a player's results."""


async def days_won_in_server(connection: Connection, server_id: int) -> set[date]:
    """The days on which a member won a daily or solved the puzzle, after first playing there."""
    days: set[date] = set()
    first = await connection.scalar(
        sa.select(sa.func.min(_JOINED_ON)).where(members.c.server_id == server_id)
    )
    for dealt, table, won in (
        (dailies, results, results.c.won),
        (daily_puzzles, puzzle_results, puzzle_results.c.solved),
    ):
        # An EXISTS for each deal stops at its first winner, so most results are never read.
        same = (table.c[column.name] == column for column in dealt.primary_key)
        wins = _of_members(table, server_id).where(won, table.c.day >= _JOINED_ON, *same)
        query = sa.select(dealt.c.day).where(dealt.c.day >= (first or date.max), wins.exists())
        days.update(await connection.scalars(query))
    return days


async def members_results(
    connection: Connection, server_id: int, day: date, *, finished: bool
) -> list[tuple[str, Result]]:
    """Names and results, in order of last move. With `finished`, only games that are over."""
    query = _of_members(results, server_id).add_columns(members.c.name).where(results.c.day == day)
    query = query.where(_ANY_GAME).outerjoin(games, games.c.id == results.c.game_id)
    query = query.order_by(games.c.touched_at, results.c.player_id)
    rows = await connection.execute(query.where(games.c.status != "playing") if finished else query)
    return [(name, Result(**dict(zip(results.c.keys(), row, strict=True)))) for *row, name in rows]


async def puzzle_solver_names(connection: Connection, server_id: int, day: date) -> list[str]:
    """The names of the members who solved that day's puzzle."""
    query = _of_members(puzzle_results, server_id).with_only_columns(members.c.name)
    solved = query.where(puzzle_results.c.day == day, puzzle_results.c.solved)
    return list(await connection.scalars(solved.order_by(puzzle_results.c.game_id)))


async def last_played_in_server(connection: Connection, server_id: int, since: date) -> date | None:
    """The last day on which a member played a daily or the day's puzzle, if not before `since`."""
    days: list[date | None] = []
    for table, keyed in ((results, _ANY_GAME), (puzzle_results, sa.true())):
        query = _of_members(table, server_id).with_only_columns(sa.func.max(table.c.day))
        days.append(await connection.scalar(query.where(keyed, table.c.day >= since)))
    return max(filter(None, days), default=None)


async def winners_among(
    connection: Connection,
    ids: list[int],
    rules: list[str],
    span: tuple[date, date],
    server_id: int = 0,
) -> set[int]:
    """Which of these players won in the span, not counting wins voided in this server."""
    same = (voided.c[name] == results.c[name] for name in ("player_id", "rules", "day"))
    void = sa.exists().where(voided.c.server_id == server_id, *same)
    query = sa.select(results.c.player_id).where(results.c.player_id.in_(ids), results.c.won)
    query = query.where(results.c.rules.in_(rules), results.c.day.between(*span), ~void).distinct()
    return set(await connection.scalars(query))


def _of_members(table: sa.Table, server_id: int) -> sa.Select[*tuple[Any, ...]]:
    """The table's rows for a server's members, without voided results and excluded players."""
    query = sa.select(table).select_from(
        members.join(table, table.c.player_id == members.c.player_id)
    )
    for ruled in (exclusions, voided) if table is results else (exclusions,):
        same = (ruled.c[name] == table.c[name] for name in ruled.c.keys() if name != "server_id")  # noqa: SIM118
        query = query.where(~sa.exists().where(ruled.c.server_id == server_id, *same))
    return query.where(members.c.server_id == server_id)

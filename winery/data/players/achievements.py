"""What a player has achieved at the dailies and the day's puzzle, added up by the database."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.modes.daily import Result
from winery.data.storage.database import Connection, put
from winery.data.tables import milestones, puzzle_results, results, short_days


class MilestoneKind(StrEnum):
    """What can be celebrated, with the most notable first."""

    FIRST_WIN = "first-win"
    FIRST_UNASSISTED_WIN = "first-unassisted-win"
    """The first without help at one of the main dailies."""
    STREAK = "streak"
    BADGE = "badge"
    FEWEST_MOVES = "fewest-moves"
    MOST_POINTS = "most-points"
    FASTEST = "fastest"


class Milestone(NamedTuple):
    player_id: int
    day: date
    daily: str
    """The id of the daily, or `puzzle`."""
    kind: str
    amount: int = 0
    """The days of a streak or a badge, or the moves, points or seconds of a personal best."""


class Days(NamedTuple):
    kept: set[date]
    """They won a daily or solved the puzzle."""
    tried: set[date]
    """They brought a card home in a daily."""
    short: set[date]
    """A move east cut it short or skipped it."""


class Wins(NamedTuple):
    """A player's wins of one daily. The bests are of the unassisted, and 0 if there is none."""

    games: int = 0
    points: int = 0
    moves: int = 0
    seconds: int = 0


async def load_days(connection: Connection, player_id: int) -> Days:
    def days(field: str, table: sa.Table, *where: sa.ColumnElement[bool]) -> sa.Select[str, date]:
        query = sa.select(sa.literal(field), table.c.day)
        return query.where(table.c.player_id == player_id, *where)

    query = sa.union(
        days("kept", results, results.c.won),
        days("kept", puzzle_results, puzzle_results.c.solved),
        days("tried", results, results.c.cards_home > 0, ~results.c.won),
        days("short", short_days),
    )
    rows = (await connection.execute(query)).all()
    return Days(*({day for field, day in rows if field == one} for one in Days._fields))


async def wins_by_daily(
    connection: Connection, player_id: int, before: Result | None = None
) -> dict[str, Wins]:
    """Add up a player's wins. With `before`, only the others up to that result's day count."""
    one = results.c
    bests = sa.func.max(one.points), sa.func.min(one.moves), sa.func.min(one.seconds)
    unassisted = (sa.func.coalesce(best.filter(~one.assisted), 0) for best in bests)
    query = sa.select(one.daily, sa.func.count(), *unassisted).where(one.won)
    if before:
        is_other = (one.day < before.day) | (one.daily != before.daily)
        query = query.where(one.day <= before.day, is_other)
    rows = await connection.execute(query.filter_by(player_id=player_id).group_by(one.daily))
    return {daily: Wins(*figures) for daily, *figures in rows}


async def save_milestone(connection: Connection, milestone: Milestone) -> None:
    await put(connection, milestones, milestone._asdict())


async def forget_milestones(connection: Connection, before: date) -> None:
    await connection.execute(milestones.delete().where(milestones.c.day < before))

"""What a player achieved with a daily or the day's puzzle, for the day's post to celebrate."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple

from winery.data.storage.database import Connection, put
from winery.data.tables import milestones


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


async def save_milestone(connection: Connection, milestone: Milestone) -> None:
    await put(connection, milestones, milestone._asdict())


async def forget_milestones(connection: Connection, before: date) -> None:
    await connection.execute(milestones.delete().where(milestones.c.day < before))

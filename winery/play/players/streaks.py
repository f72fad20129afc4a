"""A player's streak: the days in a row on which they won a daily or solved the day's puzzle."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from winery.data.playing.dailies import Result, player_results
from winery.data.playing.puzzles import days_solved
from winery.data.playing.zone_changes import short_days_of
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY

DAYS_TO_SAVE_ONE = 7
BETWEEN_EXCUSED_DAYS = 30 * DAY
"""So that changing time zone again and again cannot stand in for playing."""


class Streak(NamedTuple):
    current: int
    best: int
    has_saved_day: bool = False
    includes_today: bool = False


def streak_of(kept: set[date], today: date, short: Collection[date] = ()) -> Streak:
    """Every seventh day earns a saved day, which bridges a missed one. One is held at most.

    Missing one of the `short` days, which a change of time zone cut short, is excused.
    """
    length = best = 0
    excused = date.min
    saved, day, last = False, min(kept, default=today), max((today, *kept))
    while day <= last:
        if day in kept:
            length += 1
            saved, best = saved or length % DAYS_TO_SAVE_ONE == 0, max(best, length)
        elif day < today and length and day in short and day - excused >= BETWEEN_EXCUSED_DAYS:
            excused = day
        elif day < today:
            length, saved = length * saved, False
        day += DAY
    return Streak(length, best, saved, today in kept)


def streak_days(results: Iterable[Result], puzzle_days: set[date]) -> set[date]:
    return {result.day for result in results if result.won} | puzzle_days


async def read_streak(connection: Connection, player_id: int, today: date) -> Streak:
    results = await player_results(connection, player_id)
    kept = streak_days(results, await days_solved(connection, player_id))
    return streak_of(kept, today, await short_days_of(connection, player_id))

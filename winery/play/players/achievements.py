"""Streaks, badges and personal bests, and noticing when one is worth celebrating."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from winery.data.installation import load_outages
from winery.data.modes.daily import Result, player_results
from winery.data.modes.puzzle import days_solved
from winery.data.players.achievements import Milestone, MilestoneKind, save_milestone
from winery.data.players.zones import short_days_of
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY
from winery.play.players.zones import zone_of
from winery.play.runtime.outages import days_down

_DAYS_TO_SAVE_ONE = 7
_BETWEEN_EXCUSED_DAYS = 30 * DAY
"""The least gap, so that changing time zone again and again cannot stand in for playing."""


class Streak(NamedTuple):
    current: int
    best: int
    has_saved_day: bool = False
    includes_today: bool = False


def streak_of(
    kept: set[date], today: date, short: Collection[date] = (), down: Collection[date] = ()
) -> Streak:
    """Work out a streak from the days that were `kept`.

    Every seventh day earns a saved day, which bridges a missed one. One is held at most.
    Missing a day when the bot was `down` costs nothing, nor does missing one of the `short` days,
    which a change of time zone cut short.
    """
    length = best = 0
    excused = date.min
    saved, day, last = False, min(kept, default=today), max((today, *kept))
    while day <= last:
        if day in kept:
            length += 1
            saved, best = saved or length % _DAYS_TO_SAVE_ONE == 0, max(best, length)
        elif day >= today or day in down:
            pass
        elif length and day in short and day - excused >= _BETWEEN_EXCUSED_DAYS:
            excused = day
        else:
            length, saved = length * saved, False
        day += DAY
    return Streak(length, best, saved, today in kept)


def streak_days(results: Iterable[Result], puzzle_days: set[date]) -> set[date]:
    return {result.day for result in results if result.won} | puzzle_days


async def read_streak(connection: Connection, player_id: int, today: date) -> Streak:
    results = await player_results(connection, player_id)
    kept = streak_days(results, await days_solved(connection, player_id))
    return await streak_from(connection, player_id, kept, today)


async def streak_from(
    connection: Connection, player_id: int, kept: set[date], today: date
) -> Streak:
    """Return a player's streak, given the days that they kept."""
    outages = await load_outages(connection)
    down = days_down(outages, await zone_of(connection, player_id)) if outages else set()
    return streak_of(kept, today, await short_days_of(connection, player_id), down)


BADGES = {"gold": 24, "silver": 15, "bronze": 7}
"""The days of a month on which one must play for each."""


class Badge(NamedTuple):
    month: date
    days: int

    @property
    def metal(self) -> str | None:
        return next((metal for metal, days in BADGES.items() if self.days >= days), None)


def badges(results: Iterable[Result], puzzle_days: set[date]) -> dict[date, Badge]:
    """Return each month's badge, by its first day.

    A day counts once a card is home or the puzzle is solved.
    """
    played = {result.day for result in results if result.cards_home} | puzzle_days
    months = Counter(day.replace(day=1) for day in sorted(played))
    return {month: Badge(month, days) for month, days in months.items()}


class Bests(NamedTuple):
    """A player's best figures over their unassisted wins of one daily."""

    points: int
    moves: int
    seconds: int


def bests(results: Iterable[Result], daily: str) -> Bests | None:
    wins = [one for one in results if one.won and not one.assisted and one.daily == daily]
    if not wins:
        return None
    return Bests(
        max(w.points for w in wins), min(w.moves for w in wins), min(w.seconds for w in wins)
    )


def bests_beaten(results: list[Result], result: Result) -> dict[MilestoneKind, int]:
    """Return each best from earlier days that this result improves on, with its new figure."""
    old = bests((one for one in results if one.day < result.day), result.daily)
    new = bests([result], result.daily)
    if not (old and new):
        return {}
    compared = (
        (MilestoneKind.MOST_POINTS, new.points, new.points > old.points),
        (MilestoneKind.FEWEST_MOVES, new.moves, new.moves < old.moves),
        (MilestoneKind.FASTEST, new.seconds, new.seconds < old.seconds),
    )
    return {kind: figure for kind, figure, is_better in compared if is_better}


_FIRST_STREAK = 3
"""This many days are celebrated, and after that every whole week."""


async def record_milestone(connection: Connection, player_id: int, played: str, day: date) -> None:
    """Store the best milestone reached, if any. `played` is the id of a daily, or `puzzle`."""
    every = await player_results(connection, player_id)
    results = [one for one in every if one.day <= day]
    result = next((one for one in results if (one.daily, one.day) == (played, day)), None)
    found = _of_a_win(result, results) if result and result.won else {}

    puzzle_days = await days_solved(connection, player_id)
    streak = await streak_from(connection, player_id, streak_days(every, puzzle_days), day)
    if streak.includes_today and (streak.current == _FIRST_STREAK or streak.current % 7 == 0):
        found[MilestoneKind.STREAK] = streak.current
    badge = badges(results, puzzle_days).get(day.replace(day=1))
    adds_a_day = result.cards_home > 0 if result else day in puzzle_days
    if adds_a_day and badge and badge.days in BADGES.values():
        found[MilestoneKind.BADGE] = badge.days

    if kind := next((kind for kind in MilestoneKind if kind in found), None):
        await save_milestone(connection, Milestone(player_id, day, played, kind, found[kind]))


def _of_a_win(win: Result, results: list[Result]) -> dict[MilestoneKind, int]:
    found = bests_beaten(results, win)
    others = [one for one in results if one != win]
    if not any(one.won for one in others):
        found[MilestoneKind.FIRST_WIN] = 0
    if win.is_main and not win.assisted and bests(others, win.daily) is None:
        found[MilestoneKind.FIRST_UNASSISTED_WIN] = 0
    return found

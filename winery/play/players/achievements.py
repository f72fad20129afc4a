"""Streaks, badges and personal bests, and noticing when one is worth celebrating."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from winery.data.installation import load_outages
from winery.data.modes.daily import GENTLE_DAILY, Result, load_result
from winery.data.players import achievements as stored
from winery.data.players.achievements import Milestone, MilestoneKind, Wins
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY
from winery.play.players.zones import zone_of
from winery.play.runtime.outages import days_down

_DAYS_TO_SAVE_ONE = 7
_BETWEEN_EXCUSED_DAYS = 30 * DAY
"""The least gap, so that changing time zone again and again cannot stand in for playing."""
_FIRST_STREAK = 3
"""This many days are celebrated, and after that every whole week."""
BADGES = {"gold": 24, "silver": 15, "bronze": 7}
"""The days of a month on which one must bring a card home or solve the puzzle, for each."""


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


def badge_for(days: int) -> str | None:
    return next((metal for metal, needed in BADGES.items() if days >= needed), None)


async def streak_and_months(
    connection: Connection, player_id: int, today: date
) -> tuple[Streak, Counter[date]]:
    """Return a player's streak, and each month's days towards a badge, by its first day."""
    days, outages = await stored.load_days(connection, player_id), await load_outages(connection)
    down = days_down(outages, await zone_of(connection, player_id)) if outages else set()
    months = Counter(day.replace(day=1) for day in sorted(days.kept | days.tried) if day <= today)
    return streak_of(days.kept, today, days.short, down), months


async def read_streak(connection: Connection, player_id: int, today: date) -> Streak:
    return (await streak_and_months(connection, player_id, today))[0]


async def feats_of(connection: Connection, result: Result) -> dict[MilestoneKind, int]:
    """Return each first that a result is, and each best of earlier days that it beats."""
    if not result.won:
        return {}
    others = await stored.wins_by_daily(connection, result.player_id, before=result)
    old, unassisted = others.get(result.daily, Wins()), not result.assisted
    feats = [(MilestoneKind.FIRST_WIN, 0, not others)]
    if unassisted and old.moves:
        feats += [
            (MilestoneKind.MOST_POINTS, result.points, result.points > old.points),
            (MilestoneKind.FEWEST_MOVES, result.moves, result.moves < old.moves),
            (MilestoneKind.FASTEST, result.seconds, result.seconds < old.seconds),
        ]
    else:
        is_main = result.daily != GENTLE_DAILY.id
        feats.append((MilestoneKind.FIRST_UNASSISTED_WIN, 0, unassisted and is_main))
    return {kind: figure for kind, figure, is_reached in feats if is_reached}


async def record_milestone(connection: Connection, player_id: int, played: str, day: date) -> None:
    """Store the best milestone reached, if any. `played` is the id of a daily, or `puzzle`."""
    result = await load_result(connection, player_id, played, day)
    found = await feats_of(connection, result) if result else {}
    streak, months = await streak_and_months(connection, player_id, day)
    if streak.includes_today and (streak.current == _FIRST_STREAK or streak.current % 7 == 0):
        found[MilestoneKind.STREAK] = streak.current
    adds_a_day = result.cards_home > 0 if result else streak.includes_today
    if adds_a_day and (days := months[day.replace(day=1)]) in BADGES.values():
        found[MilestoneKind.BADGE] = days
    if kind := next((kind for kind in MilestoneKind if kind in found), None):
        milestone = Milestone(player_id, day, played, kind, found[kind])
        await stored.save_milestone(connection, milestone)

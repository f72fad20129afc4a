"""Noticing when a daily or the day's puzzle gives a player something to celebrate."""

from collections.abc import Iterator
from datetime import date

from winery.data.playing.dailies import Result, player_results
from winery.data.playing.milestones import Milestone, MilestoneKind, save_milestone
from winery.data.playing.puzzles import days_solved
from winery.data.storage.database import Connection
from winery.play.players.badges_and_bests import BADGES, badges, bests
from winery.play.players.streaks import read_streak

_FIRST_STREAK = 3
"""This many days are celebrated, and after that every whole week."""

_Found = Iterator[tuple[MilestoneKind, int]]


async def record_milestone(connection: Connection, player_id: int, played: str, day: date) -> None:
    """Store the best one, if any. `played` is the id of the daily just finished, or `puzzle`."""
    results = [one for one in await player_results(connection, player_id) if one.day <= day]
    result = next((one for one in results if (one.rules, one.day) == (played, day)), None)
    found = dict(_of_a_win(result, results) if result and result.won else ())

    streak = await read_streak(connection, player_id, day)
    if streak.includes_today and (streak.current == _FIRST_STREAK or streak.current % 7 == 0):
        found[MilestoneKind.STREAK] = streak.current
    puzzle_days = await days_solved(connection, player_id)
    badge = badges(results, puzzle_days).get(day.replace(day=1))
    adds_a_day = result.cards_home > 0 if result else day in puzzle_days
    if adds_a_day and badge and badge.days in BADGES.values():
        found[MilestoneKind.BADGE] = badge.days

    if kind := next((kind for kind in MilestoneKind if kind in found), None):
        await save_milestone(connection, Milestone(player_id, day, played, kind, found[kind]))


def _of_a_win(win: Result, results: list[Result]) -> _Found:
    others = [one for one in results if one != win]
    if not any(one.won for one in others):
        yield MilestoneKind.FIRST_WIN, 0
    if win.assisted:
        return
    if (best := bests(others, win.rules)) is None:
        if win.is_main:
            yield MilestoneKind.FIRST_UNASSISTED_WIN, 0
        return
    if win.moves < best.moves:
        yield MilestoneKind.FEWEST_MOVES, win.moves
    if win.points > best.points:
        yield MilestoneKind.MOST_POINTS, win.points
    if win.seconds < best.seconds:
        yield MilestoneKind.FASTEST, win.seconds

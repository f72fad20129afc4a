"""A badge for the days played in a month, and personal bests."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from winery.data.playing.dailies import Result

BADGES = {"gold": 24, "silver": 15, "bronze": 7}
"""The days of a month on which one must play for each."""


class Badge(NamedTuple):
    month: date
    days: int

    @property
    def metal(self) -> str | None:
        return next((metal for metal, days in BADGES.items() if self.days >= days), None)


def badges(results: Iterable[Result], puzzle_days: set[date]) -> dict[date, Badge]:
    """By the first day of each month. A day counts once a card is home or the puzzle is solved."""
    played = {result.day for result in results if result.cards_home} | puzzle_days
    months = Counter(day.replace(day=1) for day in sorted(played))
    return {month: Badge(month, days) for month, days in months.items()}


class Bests(NamedTuple):
    """Over unassisted wins of one game's dailies."""

    points: int
    moves: int
    seconds: int


def bests(results: Iterable[Result], rules: str) -> Bests | None:
    wins = [one for one in results if one.won and not one.assisted and one.rules == rules]
    if not wins:
        return None
    return Bests(
        max(w.points for w in wins), min(w.moves for w in wins), min(w.seconds for w in wins)
    )


def bests_beaten(results: list[Result], result: Result) -> tuple[str, ...]:
    """Which of those from earlier days this result improves on."""
    old = bests((one for one in results if one.day < result.day), result.rules)
    new = bests([result], result.rules)
    if not (old and new):
        return ()
    beaten = {
        "most points": new.points > old.points,
        "fewest moves": new.moves < old.moves,
        "fastest": new.seconds < old.seconds,
    }
    return tuple(name for name, is_beaten in beaten.items() if is_beaten)

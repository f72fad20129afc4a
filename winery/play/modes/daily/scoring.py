"""What a daily's result is worth on a day's board, on longer boards and in a division."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from winery.data.modes.daily import Result
from winery.engine.cards import DECK
from winery.play.calendar.days import Period
from winery.words import tr, tr_count

AT_PAR = 100
LEAST_FOR_A_WIN = 50
ASSISTED_WIN = 40
MOST_WITHOUT_A_WIN = 30
BEST_DAYS = 5
MOST_FOR_A_GENTLE_WIN = 100
"""In a division, a main daily's unassisted win earns this on top of its points."""
ASSISTED_GENTLE_WIN = 35
"""In a division, this is less than a main daily's assisted win and more than any loss."""

RULE = tr(
    """\
**A day** ranks, in this order:
- wins, by moves, undos, then time
- assisted wins
- the rest, by most cards home

**Longer boards** add up points:
- a win: {at_par} × par ÷ moves, at least {least_for_a_win}
- an assisted win: {assisted_win}
- no win: up to {most_without_a_win}, by cards home

**Both games** adds Winery and Fortress, for your best {best_days} days of each week.""",
    at_par=AT_PAR,
    least_for_a_win=LEAST_FOR_A_WIN,
    assisted_win=ASSISTED_WIN,
    most_without_a_win=MOST_WITHOUT_A_WIN,
    best_days=BEST_DAYS,
)
DIVISION_RULE = tr_count(
    "**Divisions** count your best game of each day, on your best {count} day:\n"
    "- a Winery or Fortress win: its points, plus {bonus}\n"
    "- a gentle win: its points, or {assisted} if assisted\n"
    "- anything else: its points\n"
    "The best player with a win moves up on Monday.",
    "**Divisions** count your best game of each day, on your best {count} days:\n"
    "- a Winery or Fortress win: its points, plus {bonus}\n"
    "- a gentle win: its points, or {assisted} if assisted\n"
    "- anything else: its points\n"
    "The best player with a win moves up on Monday.",
    BEST_DAYS,
    bonus=MOST_FOR_A_GENTLE_WIN,
    assisted=ASSISTED_GENTLE_WIN,
)


class Entry(NamedTuple):
    """A player's row in a leaderboard or a division's table."""

    rank: int
    player_id: int
    name: str | None
    """None for someone who has not chosen to be named on the global board."""
    score: int
    result: Result | None = None
    """Set only on one daily's board for one day."""
    has_won: bool = True
    """Whether they won in the period, which a medal needs, and a place on a public board."""


def points(result: Result, par: int) -> int:
    if not result.won:
        return MOST_WITHOUT_A_WIN * result.cards_home // len(DECK)
    if result.assisted:
        return ASSISTED_WIN
    return max(LEAST_FOR_A_WIN, round(AT_PAR * par / result.moves))


def day_score(result: Result) -> int:
    """Return one number that sorts a day's results, highest first. Equal numbers are ties."""
    if not result.won:
        return result.cards_home
    return (
        (1 if result.assisted else 2) * 10**16
        + 10**16
        - (result.moves * 10**12 + min(result.undos, 10**6 - 1) * 10**6 + result.seconds)
    )


def combined_points(results: Iterable[Result]) -> int:
    """Add up each week's best days, so that missing a day or two costs nothing."""
    weeks: defaultdict[date, Counter[date]] = defaultdict(Counter)
    for result in results:
        weeks[Period.WEEK.span(result.day)[0]][result.day] += result.points
    return sum(points for days in weeks.values() for _, points in days.most_common(BEST_DAYS))


def division_points(result: Result) -> int:
    if not result.won:
        return result.points
    if result.assisted:
        return result.points if result.is_main else ASSISTED_GENTLE_WIN
    if result.is_main:
        return MOST_FOR_A_GENTLE_WIN + result.points
    return min(result.points, MOST_FOR_A_GENTLE_WIN)


def weekly_scores(results: Iterable[Result]) -> defaultdict[int, dict[date, int]]:
    """Return each player's division points in each week that they played, by its Monday."""
    best: defaultdict[tuple[int, date], dict[date, int]] = defaultdict(dict)
    for result in results:
        days = best[result.player_id, Period.WEEK.span(result.day)[0]]
        days[result.day] = max(days.get(result.day, 0), division_points(result))
    scores: defaultdict[int, dict[date, int]] = defaultdict(dict)
    for (player_id, monday), days in best.items():
        scores[player_id][monday] = sum(sorted(days.values())[-BEST_DAYS:])
    return scores

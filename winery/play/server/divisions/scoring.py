"""What a daily's result is worth in a division, and how strong that makes a player."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from statistics import mean

from winery.data.playing.dailies import Result
from winery.play.calendar.periods import Period
from winery.words import tr_count

BEST_DAYS = 5
MOST_FOR_A_GENTLE_WIN = 100
"""A main daily's unassisted win earns this on top of its points, so it is always worth more."""
ASSISTED_GENTLE_WIN = 35
"""Less than a main daily's assisted win, and more than any loss."""

RULE = tr_count(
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


def result_score(result: Result) -> int:
    if not result.won:
        return result.points
    if result.assisted:
        return result.points if result.is_main else ASSISTED_GENTLE_WIN
    if result.is_main:
        return MOST_FOR_A_GENTLE_WIN + result.points
    return min(result.points, MOST_FOR_A_GENTLE_WIN)


def weekly_scores(results: Iterable[Result]) -> defaultdict[int, dict[date, int]]:
    """For each player, their score in each week in which they played, keyed by its Monday."""
    best: defaultdict[tuple[int, date], dict[date, int]] = defaultdict(dict)
    for result in results:
        days = best[result.player_id, Period.WEEK.span(result.day)[0]]
        days[result.day] = max(days.get(result.day, 0), result_score(result))
    scores: defaultdict[int, dict[date, int]] = defaultdict(dict)
    for (player_id, monday), days in best.items():
        scores[player_id][monday] = sum(sorted(days.values())[-BEST_DAYS:])
    return scores


def strength(scores: dict[date, int], monday: date) -> int:
    """A player's average over the weeks before this one in which they scored. 0 if they are new."""
    earlier = [score for week, score in scores.items() if week < monday and score]
    return round(mean(earlier)) if earlier else 0

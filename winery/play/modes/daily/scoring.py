"""What a daily's result is worth, and the one score that ranks tables, divisions and champions."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from winery.data.modes.daily import Result
from winery.engine.cards import DECK
from winery.play.calendar.days import Period
from winery.words import tr

AT_PAR = 100
LEAST_FOR_A_WIN = 50
ASSISTED_WIN = 40
MOST_WITHOUT_A_WIN = 30
FURTHER_WIN = 20
MOST_IN_A_DAY = 150
"""It is less than four assisted wins, however far someone beats a par that is not proved."""
BEST_DAYS = 5

RULE = tr(
    """\
- A win earns {at_par} × par ÷ moves, at least {least}; assisted, {assisted}; no win, under {most}.
- A day is your best daily, plus {further} for each other unassisted win, up to {cap}.
- A week is your best {best_days} days.""",
    at_par=AT_PAR,
    least=LEAST_FOR_A_WIN,
    assisted=ASSISTED_WIN,
    most=MOST_WITHOUT_A_WIN,
    further=FURTHER_WIN,
    cap=MOST_IN_A_DAY,
    best_days=BEST_DAYS,
)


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
    cost = result.moves * 10**12 + min(result.undos, 10**6 - 1) * 10**6 + result.seconds
    return (2 if result.assisted else 3) * 10**16 - cost


def weekly_scores(results: Iterable[Result]) -> dict[date, int]:
    """Return one player's score in each week that they played, by its Monday."""
    days: defaultdict[date, list[Result]] = defaultdict(list)
    for result in results:
        days[result.day].append(result)
    weeks: defaultdict[date, list[int]] = defaultdict(list)
    for day, own in days.items():
        further = max(0, sum(one.won and not one.assisted for one in own) - 1)
        earned = max(one.points for one in own) + FURTHER_WIN * further
        weeks[Period.WEEK.span(day)[0]].append(min(earned, MOST_IN_A_DAY))
    return {monday: sum(sorted(week)[-BEST_DAYS:]) for monday, week in weeks.items()}


def total_score(results: Iterable[Result]) -> int:
    return sum(weekly_scores(results).values())

"""How a daily is ranked and what it is worth. The rule lives here and nowhere else."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from winery.data.modes.daily import Result
from winery.engine.cards import DECK
from winery.words import tr

AT_PAR = 100
LEAST_FOR_A_WIN = 50
ASSISTED_WIN = 40
MOST_WITHOUT_A_WIN = 30
BEST_DAYS = 5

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


def points(result: Result, par: int) -> int:
    if not result.won:
        return MOST_WITHOUT_A_WIN * result.cards_home // len(DECK)
    if result.assisted:
        return ASSISTED_WIN
    return max(LEAST_FOR_A_WIN, round(AT_PAR * par / result.moves))


def day_score(result: Result) -> int:
    """One number that sorts a day's results, highest first. Equal numbers are ties."""
    if not result.won:
        return result.cards_home
    return (
        (1 if result.assisted else 2) * 10**16
        + 10**16
        - (result.moves * 10**12 + min(result.undos, 10**6 - 1) * 10**6 + result.seconds)
    )


def combined_points(results: Iterable[Result]) -> int:
    """Both games' points on each week's best days, so that missing a day or two costs nothing."""
    weeks: defaultdict[date, Counter[date]] = defaultdict(Counter)
    for result in results:
        weeks[result.day - timedelta(result.day.weekday())][result.day] += result.points
    return sum(points for days in weeks.values() for _, points in days.most_common(BEST_DAYS))

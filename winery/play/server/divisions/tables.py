"""Reading the divisions' tables.

Only the places are stored. Scores are worked out from the results, so a ruling or an erasure shows
at once.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from winery.data.modes.daily import Result
from winery.data.server.activity import results_between
from winery.data.server.divisions import Week, count_divisions, division_of, named_places
from winery.data.storage.database import Connection
from winery.play.calendar.days import Period
from winery.play.ranks import ranked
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


FEWEST_DIVISIONS = 2
"""With only one, the server's own leaderboard is the table, and no division is shown."""


class DivisionEntry(NamedTuple):
    rank: int
    player_id: int
    name: str
    score: int
    has_won: bool


@dataclass(frozen=True)
class Division:
    number: int
    divisions: int
    """How many the server has in that week."""
    entries: list[DivisionEntry]

    @property
    def winners(self) -> list[DivisionEntry]:
        """The best of those who have won a daily. Ties share it."""
        have_won = [one for one in self.entries if one.has_won]
        return [one for one in have_won if one.rank == have_won[0].rank]

    def entry(self, player_id: int) -> DivisionEntry | None:
        return next((one for one in self.entries if one.player_id == player_id), None)


def week_of(server_id: int, day: date) -> Week:
    return Week(server_id, Period.WEEK.span(day)[0])


async def own_division(connection: Connection, week: Week, player_id: int) -> Division | None:
    number = await division_of(connection, week, player_id)
    found = await read_divisions(connection, week, number) if number else []
    return next((one for one in found if one.entry(player_id)), None)


async def read_divisions(
    connection: Connection, week: Week, number: int | None = None
) -> list[Division]:
    """All of them from the highest, or only one."""
    if (count := await count_divisions(connection, week)) < FEWEST_DIVISIONS:
        return []
    names = await named_places(connection, week, number)
    ids, span = [place.player_id for place in names], Period.WEEK.span(week.monday)
    scores, have_won = dict[int, int](), set[int]()
    async for results in results_between(connection, week.server_id, span, ids):
        scores |= {id_: weeks[week.monday] for id_, weeks in weekly_scores(results).items()}
        have_won |= {result.player_id for result in results if result.won}

    found = []
    in_order = sorted(names, key=lambda place: place.division)
    for division, places in groupby(in_order, lambda place: place.division):
        named = {place.player_id: names[place] for place in places}
        entries = [
            DivisionEntry(rank, id_, named[id_], scores.get(id_, 0), id_ in have_won)
            for rank, id_ in ranked(named, lambda id_: (-scores.get(id_, 0),))
        ]
        found.append(Division(division, count, entries))
    return found

"""Reading the divisions' tables.

Only the places are stored. Scores are worked out from the results, so a ruling or an erasure shows
at once.
"""

from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from winery.data.server.activity import results_between
from winery.data.server.divisions import Week, count_divisions, division_of, named_places
from winery.data.storage.database import Connection
from winery.play.calendar.periods import Period
from winery.play.ranks import ranked
from winery.play.server.divisions.scoring import weekly_scores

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

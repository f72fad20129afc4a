"""Points by place, added up over a series and its rematches."""

from collections import Counter
from typing import NamedTuple

from winery.data.groups.entrants import Entrant, load_entrants
from winery.data.groups.races import Race, finished_rounds
from winery.data.storage.database import Connection
from winery.play.ranks import ranked


class Score(NamedTuple):
    rank: int
    player_id: int
    name: str
    points: int


def points(entrant: Entrant, racers: list[Entrant]) -> int:
    """One for playing, and one for each racer placed below."""
    below = sum((one.rank or 0) > (entrant.rank or 0) for one in racers)
    return 1 + below if entrant.moves else 0


async def read_scores(connection: Connection, race: Race) -> tuple[list[Score], list[Entrant]]:
    """The totals, best first, and the racers of the last round to have finished."""
    totals, names, racers = Counter[int](), {}, list[Entrant]()
    for finished in await finished_rounds(connection, race.score):
        racers = await load_entrants(connection, finished.id)
        for one in racers:
            totals[one.player_id] += points(one, racers)
            names[one.player_id] = one.name
    ordered = ranked(totals, lambda id_: (-totals[id_],))
    return [Score(rank, id_, names[id_], totals[id_]) for rank, id_ in ordered], racers

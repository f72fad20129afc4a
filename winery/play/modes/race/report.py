"""Everything that a race's post tells."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from winery.data.game.entrants import Entrant, load_entrants
from winery.data.game.games import Game, Status
from winery.data.modes.race import Race, Stage, finished_rounds
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.game.actions import Ability
from winery.play.game.fair_play import gate
from winery.play.game.seats import spectators_seat
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.starting import will_be_called
from winery.play.ranks import ranked
from winery.play.runtime.services import Caller, Services


class Score(NamedTuple):
    rank: int
    player_id: int
    name: str
    points: int


def _points(entrant: Entrant, racers: list[Entrant]) -> int:
    """Give one point for playing, and one for each racer placed below."""
    below = sum((one.rank or 0) > (entrant.rank or 0) for one in racers)
    return 1 + below if entrant.moves else 0


async def read_scores(connection: Connection, race: Race) -> tuple[list[Score], list[Entrant]]:
    """Return the totals, best first, and the racers of the last round to have finished."""
    totals, names, racers = Counter[int](), {}, list[Entrant]()
    for race_id in await finished_rounds(connection, race.score):
        racers = await load_entrants(connection, race_id)
        for one in racers:
            totals[one.player_id] += _points(one, racers)
            names[one.player_id] = one.name
    ordered = ranked(totals, lambda id_: (-totals[id_],))
    return [Score(rank, id_, names[id_], totals[id_]) for rank, id_ in ordered], racers


@dataclass(frozen=True)
class RaceReport:
    state: RaceState
    scores: list[Score]
    last_round: list[Entrant]
    winning_game: Game | None
    viewer: int | None
    """The player whose private copy it is, or None for the post itself."""
    viewer_will_be_called: bool


async def report_on_race(services: Services, state: RaceState, viewer: Caller | None) -> RaceReport:
    won = await winning_game(services, state, viewer)
    async with services.database.read() as connection:
        is_running = state.race.stage == Stage.RUNNING
        scores, last_round = ([], []) if is_running else await read_scores(connection, state.race)
        is_called = viewer is not None and await will_be_called(connection, state, viewer.id)
    return RaceReport(state, scores, last_round, won, viewer.id if viewer else None, is_called)


async def winning_game(services: Services, state: RaceState, viewer: Caller | None) -> Game | None:
    """Return the winner's game once the race is over, if fair play lets this viewer see it."""
    if state.race.stage != Stage.FINISHED or not state.entrants:
        return None
    _, leader = state.standings[0]
    if leader.status != Status.WON or leader.game_id is None:
        return None
    with suppress(Refusal):
        seat = await spectators_seat(services, leader.game_id)
        if viewer is None:
            return seat.game
        async with gate(services, replace(seat, caller=viewer), Ability.REPLAY):
            return seat.game
    return None

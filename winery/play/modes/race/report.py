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


@dataclass(frozen=True)
class RaceReport:
    state: RaceState
    scores: list[Score]
    last_round: list[Entrant]
    winning_game: Game | None
    viewer: int | None = None
    """Set for one player's private copy."""
    viewer_will_be_called: bool = False


async def report_on_race(services: Services, state: RaceState, viewer: Caller | None) -> RaceReport:
    race, won = state.race, await winning_game(services, state, viewer)
    async with services.database.read() as connection:
        scores, last_round = (
            ([], []) if race.stage == Stage.RUNNING else await read_scores(connection, race)
        )
        return RaceReport(
            state,
            scores,
            last_round,
            won[1] if won else None,
            viewer.id if viewer else None,
            viewer is not None and await will_be_called(connection, state, viewer.id),
        )


async def winning_game(
    services: Services, state: RaceState, viewer: Caller | None = None
) -> tuple[Entrant, Game] | None:
    """Once the race is over, if anyone won it and the gate lets this viewer see how."""
    if state.race.stage != Stage.FINISHED or not state.entrants:
        return None
    _, leader = state.standings[0]
    if leader.status != Status.WON or leader.game_id is None:
        return None
    with suppress(Refusal):
        seat = await spectators_seat(services, leader.game_id)
        if viewer is None:
            return leader, seat.game
        async with gate(services, replace(seat, caller=viewer), Ability.REPLAY):
            return leader, seat.game
    return None

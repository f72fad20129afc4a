"""Everything that a race's post tells."""

from contextlib import suppress
from dataclasses import dataclass, replace

from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Stage
from winery.data.playing.games import Game, Status
from winery.engine.errors import Refusal
from winery.play.game.actions import Ability
from winery.play.game.fair_play import gate
from winery.play.game.seats import spectators_seat
from winery.play.modes.race.calls import will_be_called
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.scores import Score, read_scores
from winery.play.runtime.club import Caller, Club


@dataclass(frozen=True)
class RaceReport:
    state: RaceState
    scores: list[Score]
    last_round: list[Entrant]
    winning_game: Game | None
    viewer: int | None = None
    """Set for one player's private copy."""
    viewer_will_be_called: bool = False


async def report_on_race(club: Club, state: RaceState, viewer: Caller | None) -> RaceReport:
    race, won = state.race, await winning_game(club, state, viewer)
    async with club.database.read() as connection:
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
    club: Club, state: RaceState, viewer: Caller | None = None
) -> tuple[Entrant, Game] | None:
    """Once the race is over, if anyone won it and the gate lets this viewer see how."""
    if state.race.stage != Stage.FINISHED or not state.entrants:
        return None
    _, leader = state.standings[0]
    if leader.status != Status.WON or leader.game_id is None:
        return None
    with suppress(Refusal):
        seat = await spectators_seat(club, leader.game_id)
        if viewer is None:
            return leader, seat.game
        async with gate(club, replace(seat, caller=viewer), Ability.REPLAY):
            return leader, seat.game
    return None

"""One puzzle of a sprint, in which racers solve as many of one sequence as they can."""

from dataclasses import dataclass, replace

from winery.data.playing.games import Game, ModeName
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.game.actions import Ability
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Allowed, Contest, Seat
from winery.play.modes.puzzle.mode import PuzzleMode, PuzzleState, state_of
from winery.play.modes.race.progress import (
    NotStarted,
    RaceState,
    caught_up,
    read_race,
    update_racer,
)
from winery.play.modes.race.starting import SPRINT_PUZZLES, deal_to
from winery.play.runtime.club import Caller, Club


@dataclass(frozen=True, kw_only=True)
class SprintState(PuzzleState):
    race: RaceState


def race_of(seat: Seat[PuzzleState]) -> RaceState:
    assert isinstance(seat.context, SprintState)
    return seat.context.race


class SprintMode(PuzzleMode):
    async def observe(self, connection: Connection, seat: Seat) -> SprintState:
        race = await read_race(connection, seat.game.event_id or 0, seat.now)
        if race.is_counting_down:
            raise NotStarted(race.race)
        return SprintState(**vars(state_of(seat.game)), race=race)

    def allowed(self, seat: Seat[PuzzleState]) -> Allowed:
        rights = super().allowed(seat)
        return (
            rights.without("There is no {} while the sprint is on.", Ability.ANSWER)
            if race_of(seat).is_on
            else rights
        )

    async def record(
        self, connection: Connection, seat: Seat[PuzzleState], after: Game
    ) -> SprintState:
        race = race_of(seat)
        if after.is_over:
            race = await caught_up(connection, race.race.id, seat.now)
            if race.is_on and (one := race.entrant(after.owner_id)):
                moves, seconds = (
                    one.moves + len(after.history.turns),
                    round(seat.seconds_since_start),
                )
                race = await update_racer(
                    connection,
                    race,
                    replace(one, cards_home=one.cards_home + 1, moves=moves, seconds=seconds),
                )
        return SprintState(**vars(state_of(after)), race=race)

    async def contests(self, club: Club, connection: Connection, caller: Caller) -> list[Contest]:
        """The race lists its puzzles."""
        return []


MODE = SprintMode()


async def next_in_sprint(club: Club, caller: Caller, game_id: int) -> Seat:
    """After solving or skipping one. Asking twice gives the same one."""
    game = (await find_seat(club, caller, game_id)).game
    if game.mode is not ModeName.SPRINT or game.exercise is None:
        raise Refusal("That is not a sprint.")
    async with club.database.write() as connection:
        race = await caught_up(connection, game.event_id or 0, club.now())
        entrant, index = race.entrant(caller.id), game.exercise.run + 1
        if race.is_on and entrant and entrant.game_id == game.id:
            if index == SPRINT_PUZZLES:
                raise Refusal("That was the last one.")
            await deal_to(club, connection, race.race, [entrant], index)
            entrant = (await read_race(connection, race.race.id, race.now)).entrant(caller.id)
    return await take_seat(club, caller, entrant.game_id if entrant else game.id)

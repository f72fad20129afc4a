"""One puzzle of a sprint, in which racers solve as many of one sequence as they can."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from winery.data.groups.entrants import Entrant, finished_races
from winery.data.playing.games import Game, Status
from winery.data.playing.players import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.game.actions import Ability
from winery.play.game.changes import GameOver, Stale, act
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Allowed, Seat
from winery.play.modes.puzzle.rules import (
    PuzzleContext,
    PuzzleRules,
    Skip,
    puzzle_in,
    with_autoplay,
)
from winery.play.modes.race.progress import (
    RaceState,
    lock_and_advance_race,
    read_race,
    read_started_race,
    record_progress,
)
from winery.play.modes.race.sprint_puzzles import SPRINT_PUZZLES, SprintState
from winery.play.modes.race.starting import deal_to
from winery.play.runtime.club import Caller, Club
from winery.words import tr

_NOT_WHILE_IT_IS_ON = {Ability.ANSWER: tr("You cannot see the answer while the sprint is on.")}


@dataclass(frozen=True)
class SprintContext(PuzzleContext):
    race: RaceState


class SprintMode(PuzzleRules[SprintContext]):
    """Its race lists the puzzles as a contest."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[SprintContext]:
        state = SprintState.of(seat.game)
        race = await read_started_race(connection, state.race_id, seat.now)
        return with_autoplay(seat, SprintContext(puzzle_in(seat.game, state.goal), race))

    def allowed(self, seat: Seat[SprintContext]) -> Allowed:
        rights = super().allowed(seat)
        if not seat.context.race.is_on:
            return rights
        return rights.refusing(_NOT_WHILE_IT_IS_ON)

    async def record(
        self, connection: Connection, seat: Seat[SprintContext], after: Game
    ) -> SprintContext:
        """Every tap and skip counts as a move, so that someone who solves nothing has played."""
        race, racer = seat.context.race, seat.context.race.entrant(after.owner_id)
        if not (race.is_on and racer and racer.game_id == after.id):
            return seat.context
        racer = replace(racer, moves=racer.moves + 1)
        if after.status is Status.SOLVED:
            racer = replace(racer, solved=racer.solved + 1, seconds=round(seat.seconds_since_start))
        return replace(seat.context, race=await record_progress(connection, race, racer))

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Entrant]:
        return await finished_races(connection, player_id, sprints=True)


MODE = SprintMode()


async def next_in_sprint(club: Club, caller: Caller, game_id: int) -> Seat:
    """It skips this one if it is unsolved. Asking twice gives the same one."""
    seat = await find_seat(club, caller, game_id)
    game, state = seat.game, SprintState.of(seat.game)
    if seat.context.race.is_on and state.index + 1 == SPRINT_PUZZLES:
        raise Refusal(tr("That was the last one."))
    if seat.context.race.is_on and not game.is_over:
        with suppress(GameOver, Stale):
            await act(club, caller, Skip(), game.id)
    async with club.database.write() as connection:
        await lock_player(connection, caller.id)
        race = await lock_and_advance_race(connection, state.race_id, club.now())
        racer = race.entrant(caller.id)
        if race.is_on and racer and racer.game_id == game.id:
            await deal_to(club, connection, race.race, [racer], state.index + 1)
            racer = (await read_race(connection, state.race_id, race.now)).entrant(caller.id)
    return await take_seat(club, caller, racer.game_id if racer else game.id)

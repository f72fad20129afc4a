"""A sprint that is practised alone. It belongs to no race, and only the player's best is kept."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime

from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import Rules
from winery.play.game.actions import Ability, Action
from winery.play.game.changes import GameOver, Stale, act
from winery.play.game.creating import start_game
from winery.play.game.seats import find_seat
from winery.play.modes.base import Allowed, Seat
from winery.play.modes.puzzle.rules import (
    PuzzleContext,
    PuzzleRules,
    Skip,
    as_a_deal,
    puzzle_in,
    with_autoplay,
)
from winery.play.modes.puzzle.supply import choose_puzzle
from winery.play.modes.race.cards import SPRINT_PUZZLES, taps_in_sprint
from winery.play.modes.race.progress import SPRINT
from winery.play.modes.state import GameState, Progress
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_NOT_IN_A_SPRINT = {Ability.ANSWER: tr("You cannot see the answer in a sprint.")}


@dataclass(frozen=True)
class SoloSprintState(GameState):
    mode = ModeName.SOLO_SPRINT
    goal: str
    """The code of the card to send home."""
    ends_at: datetime
    best_before: int
    """The player's best when this sprint began."""
    index: int = 0
    """Its place in the sequence, from 0."""
    solved_before: int = 0


@dataclass(frozen=True)
class SoloSprintProgress(Progress):
    mode = ModeName.SOLO_SPRINT
    best: int = 0
    game_id: int | None = None
    """The last puzzle dealt."""


def solved_so_far(game: Game) -> int:
    return SoloSprintState.of(game).solved_before + (game.status is Status.SOLVED)


def has_ended(seat: Seat) -> bool:
    state = SoloSprintState.of(seat.game)
    return seat.now >= state.ends_at or (seat.game.is_over and state.index + 1 == SPRINT_PUZZLES)


class SoloSprintMode(PuzzleRules[PuzzleContext]):
    async def observe(self, connection: Connection, seat: Seat) -> Seat[PuzzleContext]:
        goal = SoloSprintState.of(seat.game).goal
        return with_autoplay(seat, PuzzleContext(puzzle_in(seat.game, goal)))

    def allowed(self, seat: Seat[PuzzleContext]) -> Allowed:
        return super().allowed(seat).refusing(_NOT_IN_A_SPRINT)

    async def on_create(self, connection: Connection, game: Game) -> None:
        progress = await SoloSprintProgress.load(connection, game.owner_id)
        await replace(progress, game_id=game.id).save(connection, game.owner_id)

    def amend(self, seat: Seat[PuzzleContext], action: Action, after: Game) -> Game:
        """Once time is up, any action only ends the puzzle."""
        if has_ended(seat):
            return replace(seat.game, status=Status.GIVEN_UP)
        return super().amend(seat, action, after)

    async def record(
        self, connection: Connection, seat: Seat[PuzzleContext], after: Game
    ) -> PuzzleContext:
        if after.status is Status.SOLVED:
            progress = await SoloSprintProgress.load(connection, after.owner_id)
            best = max(progress.best, solved_so_far(after))
            await replace(progress, best=best).save(connection, after.owner_id)
        return seat.context

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await SoloSprintProgress.load(connection, player_id)).best


async def start_sprint(services: Services, caller: Caller, rules: Rules) -> Seat[PuzzleContext]:
    """The clock starts once the first puzzle has been found."""
    puzzle = await choose_puzzle(services, rules, taps_in_sprint(0), caller.id)
    async with services.database.read() as connection:
        best = (await SoloSprintProgress.load(connection, caller.id)).best
    state = SoloSprintState(puzzle.goal.code, services.now() + SPRINT, best)
    return await start_game(services, caller, as_a_deal(puzzle), state, private=True)


async def next_in_solo_sprint(
    services: Services, caller: Caller, game_id: int
) -> Seat[PuzzleContext]:
    """It skips this one if it is unsolved. Asking twice gives the same one."""
    state = SoloSprintState.of((await find_seat(services, caller, game_id)).game)
    with suppress(GameOver, Stale):
        await act(services, caller, Skip(), game_id)
    seat = await find_seat(services, caller, game_id)
    if has_ended(seat) or not seat.game.is_over:
        return seat

    async def already_dealt(connection: Connection) -> Game | None:
        await lock_player(connection, caller.id)
        latest = (await SoloSprintProgress.load(connection, caller.id)).game_id
        dealt = await load_game(connection, latest) if latest and latest != game_id else None
        if dealt and SoloSprintState.of(dealt).ends_at != state.ends_at:
            raise Refusal(tr("You have begun another sprint since, so this one is over."))
        return dealt

    index, solved = state.index + 1, solved_so_far(seat.game)
    puzzle = await choose_puzzle(services, seat.game.rules, taps_in_sprint(index), caller.id)
    state = replace(state, goal=puzzle.goal.code, index=index, solved_before=solved)
    deal = as_a_deal(puzzle)
    return await start_game(services, caller, deal, state, private=True, precheck=already_dealt)

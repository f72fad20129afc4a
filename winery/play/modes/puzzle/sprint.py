"""Sprints: as many puzzles as possible in three minutes, each stored as a game of its own.

What every sprint shares is here, with the sprint that is practised alone. A race's is in
`race/mode.py`.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from winery.data.game.games import Game, ModeName, Status
from winery.data.players.settings import lock_player
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import Rules
from winery.play.game.actions import Ability, Action
from winery.play.game.creating import start_game
from winery.play.game.seats import NoGame, find_seat, owners_seat
from winery.play.modes.base import Allowed, Seat
from winery.play.modes.puzzle import rules as puzzles
from winery.play.modes.puzzle.rules import GoalState, PuzzleRules, Series
from winery.play.modes.puzzle.supply import choose_puzzle
from winery.play.outbox import Priority, Send, enqueue
from winery.play.posts import redraw
from winery.play.runtime.services import Caller, Services
from winery.words import tr

SPRINT_TIME = timedelta(minutes=3)
SPRINT_TAPS = [taps for taps in (3, 4, 5, 6) for _ in range(6)]
"""The length of each puzzle of a sprint, in order."""
_A_MOMENT = timedelta(seconds=5)
NO_ANSWER = tr("You cannot see the answer in a sprint.")


@dataclass(frozen=True)
class SprintState(GoalState):
    index: int
    """The puzzle's place in the sprint, from 0."""

    @property
    def is_last(self) -> bool:
        return self.index + 1 == len(SPRINT_TAPS)


@dataclass(frozen=True)
class SoloSprintState(SprintState):
    mode = ModeName.SOLO_SPRINT
    ends_at: datetime
    best_before: int
    """The player's best when this sprint began."""
    solved_before: int = 0


@dataclass(frozen=True)
class SoloSprintProgress(Series):
    mode = ModeName.SOLO_SPRINT
    best: int = 0


def solved_so_far(game: Game) -> int:
    return SoloSprintState.of(game).solved_before + (game.status is Status.SOLVED)


def has_ended(seat: Seat) -> bool:
    state = SoloSprintState.of(seat.game)
    return seat.now >= state.ends_at or (seat.game.is_over and state.is_last)


@dataclass(frozen=True)
class EndSprint(Send):
    """Ends a sprint's puzzle when the time is up, and puts the result on its board."""

    kind = "end sprint"
    priority = Priority.URGENT
    game_id: int


@dataclass(frozen=True)
class SprintScore:
    solved: int | None
    """In the whole sprint, or None if the player has begun another since."""
    best: int


class SoloSprintMode(PuzzleRules[SprintScore | None]):
    """A seat has no context until its sprint has ended, and then has the score."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[SprintScore | None]:
        if not has_ended(seat):
            return puzzles.with_autoplay(seat, None)
        progress = await SoloSprintProgress.load(connection, seat.game.owner_id)
        latest = await progress.last_dealt(connection) or seat.game
        solved = solved_so_far(latest) if _is_same_sprint(latest, seat.game) else None
        return puzzles.with_autoplay(seat, SprintScore(solved, progress.best))

    def allowed(self, seat: Seat) -> Allowed:
        return super().allowed(seat).without(NO_ANSWER, Ability.ANSWER)

    async def on_create(self, connection: Connection, game: Game) -> None:
        await SoloSprintProgress.update(connection, game.owner_id, game_id=game.id)
        await enqueue(connection, EndSprint(game.id), SoloSprintState.of(game).ends_at)

    def amend(self, seat: Seat, action: Action, after: Game) -> Game:
        """Once time is up, any action only ends the puzzle."""
        if has_ended(seat):
            return replace(seat.game, status=Status.GIVEN_UP)
        return super().amend(seat, action, after)

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        if after.status is Status.SOLVED:
            progress = await SoloSprintProgress.load(connection, after.owner_id)
            best = max(progress.best, solved_so_far(after))
            await replace(progress, best=best).save(connection, after.owner_id)

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await SoloSprintProgress.load(connection, player_id)).best


async def _lock_latest(connection: Connection, player_id: int) -> Game | None:
    """Return the last puzzle dealt, and lock the player, since a button may be pressed twice."""
    await lock_player(connection, player_id)
    return await (await SoloSprintProgress.load(connection, player_id)).last_dealt(connection)


def _is_same_sprint(one: Game, other: Game) -> bool:
    return SoloSprintState.of(one).ends_at == SoloSprintState.of(other).ends_at


async def start_sprint(services: Services, caller: Caller, rules: Rules) -> Seat:
    """Start a sprint alone. Its clock starts once the first puzzle has been found."""

    async def just_started(connection: Connection) -> Game | None:
        game = await _lock_latest(connection, caller.id)
        if not game or game.revision or game.rules != rules or SprintState.of(game).index:
            return None
        return game if services.now() < game.started_at + _A_MOMENT else None

    puzzle = await choose_puzzle(services, rules, SPRINT_TAPS[0], caller.id)
    async with services.database.read() as connection:
        best = (await SoloSprintProgress.load(connection, caller.id)).best
    state = SoloSprintState(*puzzles.answer_and_goal(puzzle), 0, services.now() + SPRINT_TIME, best)
    deal = Deal(puzzle.position)
    return await start_game(services, caller, deal, state, private=True, precheck=just_started)


async def end_sprint(services: Services, game_id: int) -> None:
    """End the puzzle if it is unsolved, and redraw the message that shows it, if one still does."""
    with suppress(NoGame):  # Its player has erased their data.
        await puzzles.give_up_puzzle(services, await owners_seat(services, game_id))
        async with services.database.write() as connection:
            await redraw(connection, [game_id], services.now())


async def next_in_solo_sprint(services: Services, seat: Seat) -> Seat:
    """Skip this puzzle if it is unsolved, and deal the next. Asking twice gives the same one."""
    caller, game_id, state = seat.caller, seat.game.id, SoloSprintState.of(seat.game)
    await puzzles.give_up_puzzle(services, seat)
    seat = await find_seat(services, caller, game_id)
    if has_ended(seat) or not seat.game.is_over:
        return seat

    async def already_dealt(connection: Connection) -> Game | None:
        latest = await _lock_latest(connection, caller.id)
        if latest and not _is_same_sprint(latest, seat.game):
            raise Refusal(tr("You have begun another sprint since, so this one is over."))
        return latest if latest and latest.id != game_id else None

    index, solved = state.index + 1, solved_so_far(seat.game)
    puzzle = await choose_puzzle(services, seat.game.rules, SPRINT_TAPS[index], caller.id)
    following = SoloSprintState(
        *puzzles.answer_and_goal(puzzle), index, state.ends_at, state.best_before, solved
    )
    deal = Deal(puzzle.position)
    return await start_game(services, caller, deal, following, private=True, precheck=already_dealt)

"""The rules that every kind of puzzle shares: a few taps, an answer, and a way to skip."""

from contextlib import suppress
from dataclasses import dataclass, replace

from winery.data.game.games import Game, Status, load_game
from winery.data.storage.database import Connection
from winery.engine.cards import CARDS
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.puzzles import Puzzle
from winery.play.game.actions import Ability, Action
from winery.play.game.fair_play import gate
from winery.play.game.seats import GameOver, Stale, act, seat_in_play
from winery.play.modes.base import ONLY_IN_A_WHOLE_GAME, Allowed, Context, Mode, Seat, Traits
from winery.play.modes.state import GameState, Progress
from winery.play.runtime.services import Caller, Services
from winery.words import tr, tr_count

_NOT_IN_A_PUZZLE = tr("You cannot do that in a puzzle.")


@dataclass(frozen=True)
class AnyPuzzleState(GameState):
    answer: str
    """The codes of the moves of one shortest solution."""


@dataclass(frozen=True)
class GoalState(AnyPuzzleState):
    goal: str
    """The code of the card to send home."""


@dataclass(frozen=True)
class Series(Progress):
    """A player's progress through a kind of puzzle that is dealt one at a time."""

    game_id: int | None = None
    """The last one dealt."""

    async def last_dealt(self, connection: Connection) -> Game | None:
        return await load_game(connection, self.game_id) if self.game_id else None

    async def unsolved(self, connection: Connection) -> Game | None:
        last = await self.last_dealt(connection)
        return last if last and not last.is_over else None


def answer_and_goal(puzzle: Puzzle) -> tuple[str, str]:
    """Return the first two fields of the puzzle's `GoalState`."""
    return write_moves(puzzle.line), puzzle.goal.code


def answer_to(game: Game) -> tuple[Move, ...]:
    return read_printed_moves(AnyPuzzleState.of(game).answer)


def puzzle_in(game: Game) -> Puzzle:
    state = GoalState.of(game)
    return Puzzle(game.history.start, CARDS[state.goal], read_printed_moves(state.answer))


def taps_left(game: Game) -> int:
    return len(answer_to(game)) - len(game.history.turns)


@dataclass(frozen=True)
class ShowAnswer(Action):
    """Take the puzzle back to its start, so that the answer can be followed."""

    needs = Ability.ANSWER

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, history=History(game.history.start), assisted=True)


@dataclass(frozen=True)
class _Skip(Action):
    needs = None
    selects_game = False

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, status=Status.GIVEN_UP)


class PuzzleRules(Mode[Context]):
    """The base of every puzzle's mode. Unless `amend` is replaced, the goal is one card home."""

    traits = Traits(whole_game=False)
    out_of_taps: str = tr("There are no taps left; undo, or try again.")

    def allowed(self, seat: Seat[Context]) -> Allowed:
        rights = super().allowed(seat).without(_NOT_IN_A_PUZZLE, *ONLY_IN_A_WHOLE_GAME)
        return rights if taps_left(seat.game) else rights.without(self.out_of_taps, Ability.MOVE)

    def amend(self, seat: Seat[Context], action: Action, after: Game) -> Game:
        puzzle, tapped = puzzle_in(after), History(after.history.start)
        for turn in after.history.turns:
            tapped = tapped.play(turn[0], autoplay=True)
            if tapped.turns[-1] != turn:
                raise Refusal(tr("In a puzzle each tap moves one card, and autoplay is always on."))
        if len(tapped.turns) > puzzle.taps:
            raise Refusal(
                tr_count(
                    "That is too many: it takes {count} tap.",
                    "That is too many: it takes {count} taps.",
                    puzzle.taps,
                )
            )
        is_solved = after.position.is_home(puzzle.goal)
        return replace(after, status=Status.SOLVED) if is_solved else after


def with_autoplay(seat: Seat, context: Context) -> Seat[Context]:
    return replace(seat, player=replace(seat.player, autoplay=True), context=context)


async def show_answer(
    services: Services, caller: Caller, game_id: int, seen: int, *, consent: bool
) -> Seat:
    seat = await seat_in_play(services, caller, game_id, seen)
    AnyPuzzleState.of(seat.game)  # Refuses any other kind of game.
    async with gate(services, seat, Ability.ANSWER, consent=consent):
        pass  # The answer is stored with the game.
    return await act(services, caller, ShowAnswer(), game_id, seen)


async def give_up_puzzle(services: Services, seat: Seat) -> None:
    """Skip the seat's puzzle, unless it is over."""
    with suppress(GameOver, Stale):  # The button may be pressed twice.
        await act(services, seat.caller, _Skip(), seat.game.id)

"""How any puzzle is played. Its answer is stored as its rating's line, so its par is its taps."""

from dataclasses import dataclass, replace
from typing import TypeVar

from winery.data.game.games import Game, Status
from winery.data.records import Deal, Rating
from winery.engine.cards import CARDS
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.puzzles import Puzzle
from winery.play.game.actions import Ability, Action
from winery.play.game.changes import act, seat_in_play
from winery.play.game.fair_play import gate
from winery.play.modes.base import NOT_IN_A_PUZZLE, Allowed, Mode, Seat, Traits
from winery.play.runtime.services import Caller, Services
from winery.solver.answers import Verdict
from winery.words import tr, tr_count


@dataclass(frozen=True)
class ShowAnswer(Action):
    """The puzzle goes back to its start, so that the answer can be followed."""

    needs = Ability.ANSWER

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, history=History(game.history.start), assisted=True)


@dataclass(frozen=True)
class Skip(Action):
    needs = None

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, status=Status.GIVEN_UP)


@dataclass(frozen=True)
class PuzzleContext:
    puzzle: Puzzle

    def taps_left(self, game: Game) -> int:
        return self.puzzle.taps - len(game.history.turns)


AnyPuzzleContext = TypeVar("AnyPuzzleContext", bound=PuzzleContext)


class PuzzleRules(Mode[AnyPuzzleContext]):
    traits = Traits(whole_game=False)

    def allowed(self, seat: Seat[AnyPuzzleContext]) -> Allowed:
        rights = super().allowed(seat).refusing(NOT_IN_A_PUZZLE)
        if seat.context.taps_left(seat.game):
            return rights
        return rights.without(tr("There are no taps left; undo, or try again."), Ability.MOVE)

    def amend(self, seat: Seat[AnyPuzzleContext], action: Action, after: Game) -> Game:
        puzzle, tapped = seat.context.puzzle, History(after.history.start)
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


def as_a_deal(puzzle: Puzzle) -> Deal:
    answer = Rating(Verdict.UNKNOWN, write_moves(puzzle.line), proved=True)
    return Deal(puzzle.position, None, answer)


def puzzle_in(game: Game, goal: str) -> Puzzle:
    assert game.rating
    return Puzzle(game.history.start, CARDS[goal], read_printed_moves(game.rating.line))


def with_autoplay(seat: Seat, context: AnyPuzzleContext) -> Seat[AnyPuzzleContext]:
    return replace(seat, player=replace(seat.player, autoplay=True), context=context)


async def show_answer(
    services: Services, caller: Caller, game_id: int, seen: int, *, consent: bool
) -> Seat:
    seat = await seat_in_play(services, caller, game_id, seen)
    if not isinstance(seat.context, PuzzleContext):
        raise Refusal(tr("Only a puzzle has an answer."))
    async with gate(services, seat, Ability.ANSWER, consent=consent):
        pass  # It is stored with the game.
    return await act(services, caller, ShowAnswer(), game_id, seen)

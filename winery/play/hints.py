"""Hints, a step at a time and only on request."""

from dataclasses import replace

from winery.data.games import Game
from winery.data.values import Hint, Plan
from winery.engine.board_text import read_printed_board, write_board
from winery.engine.errors import Refusal
from winery.engine.move_text import read_printed_moves, write_moves
from winery.engine.position import Position
from winery.play.club import Caller, Club
from winery.play.moves import act, seat_in_play
from winery.play.policies import POLICIES
from winery.play.policy import Help, Seat
from winery.solver.answers import Verdict

LAST_STEP = 3


class Undecided(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "I searched as far as I can and cannot tell whether this can be won. "
            "That does not count as help."
        )


class NeedsConsent(Refusal):
    def __init__(self, seat: Seat) -> None:
        super().__init__("A hint marks your result assisted, below every unassisted win.")
        self.seat = seat


async def give_hint(
    club: Club, caller: Caller, game_id: int | None, seen: int | None, *, consent: bool = False
) -> Seat:
    """The next step of help, which marks the game assisted for good."""
    seat = await seat_in_play(club, caller, game_id, seen)
    game = seat.game
    POLICIES[game.mode].check_help(seat, Help.HINT)
    if POLICIES[game.mode].hint_needs_consent(seat) and not consent:
        raise NeedsConsent(seat)
    if game.hint:
        hint, plan = replace(game.hint, step=min(game.hint.step + 1, LAST_STEP)), game.plan
    else:
        hint, plan = await _first_step(club, caller, game)

    def show(current: Game, _autoplay: bool) -> Game:
        return replace(current, hint=hint, plan=plan, assisted=True)

    return await act(club, caller, show, game.id, game.revision)


async def _first_step(club: Club, caller: Caller, game: Game) -> tuple[Hint, Plan | None]:
    position = game.position
    par = game.rating and Plan(write_board(game.history.start), game.rating.line)
    for plan in (game.plan, par):
        if plan and (move := _next_move(plan, position)):
            return Hint(1, move), plan
    solution = await club.solver.advise(position, caller.id)
    if solution.verdict is Verdict.UNKNOWN:
        raise Undecided
    if solution.verdict is Verdict.WINNABLE:
        plan = Plan(write_board(position), write_moves(solution.line))
        return Hint(1, solution.line[0].code), plan
    slip = await club.solver.find_slip(game.history, caller.id)
    if slip.turns is None:
        return Hint(1, impossible=slip.exact), None
    board = write_board(game.history.positions()[slip.turns])
    return Hint(1, back_to=slip.turns), Plan(board, write_moves(slip.line))


def _next_move(plan: Plan, position: Position) -> str | None:
    here = read_printed_board(plan.board, position.rules)
    for move in read_printed_moves(plan.line):
        if here == position:
            return move.code
        here = here.after([move])
    return None

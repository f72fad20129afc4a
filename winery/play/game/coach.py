"""The coach, which tells a player when a move has lost the game."""

from contextlib import suppress

from winery.data.records import Hint, Plan
from winery.engine.errors import Refusal
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.play.game.actions import Ability, ShowHint
from winery.play.game.changes import act, seat_in_play
from winery.play.game.fair_play import gate
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.play.runtime.club import Club
from winery.solver.answers import Verdict

_RECENT_TURNS = 3
"""It warns of a move up to this many turns back, as a player can tap faster than it checks."""


def is_on(seat: Seat) -> bool:
    """The coach is off in a contest, and on a board that others share."""
    game = seat.game
    if not seat.player.coach or game.is_over or game.hint or not game.history.turns:
        return False
    rights = allowed(seat)
    return Ability.HINT in rights and not (rights.one_try or traits_of(game).shared)


async def check_last_move(club: Club, seat: Seat) -> Seat | None:
    """The seat with a warning, which counts as help; None unless a recent move surely lost."""
    game, caller = seat.game, seat.caller
    with suppress(Refusal):  # The solver is busy, the player has moved on, or help is refused.
        if await club.solver.glance(game.position, caller.id) is not Verdict.LOST:
            return None
        if game.rating and game.rating.verdict == Verdict.LOST:
            return None
        slip = await club.solver.find_slip(game.history, caller.id)
        if (
            slip.turns is None
            or not slip.exact
            or len(game.history.turns) - slip.turns > _RECENT_TURNS
        ):
            return None
        async with gate(
            club, await seat_in_play(club, caller, game.id, game.revision), Ability.HINT
        ):
            plan = Plan(write_board(game.history.positions()[slip.turns]), write_moves(slip.line))
        warning = ShowHint(Hint(1, back_to=slip.turns, unasked=True), plan)
        return await act(club, caller, warning, game.id, game.revision)
    return None

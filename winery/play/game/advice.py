"""Hints, reviews and the coach: what the solver tells a player, always through `fair_play`."""

from contextlib import suppress
from dataclasses import replace

from winery.data.game.advice import load_review, save_review
from winery.data.game.games import Game
from winery.data.players.settings import lock_player
from winery.data.records import LAST_STEP, Hint, Plan
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.play.game.actions import Ability, Follow, Rewind, ShowHint
from winery.play.game.changes import act, seat_in_play
from winery.play.game.creating import start_game
from winery.play.game.dealing import rate
from winery.play.game.fair_play import gate, require_not_erased
from winery.play.game.findings import Outcome, Review, analyse, par_of
from winery.play.game.seats import find_seat, latest_own_game, take_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.play.runtime.services import Caller, Services
from winery.solver.answers import Verdict
from winery.words import tr


class Undecided(Refusal):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "I searched as far as I can and cannot tell whether this can be won. That does "
                "not count as help."
            )
        )


async def give_hint(
    services: Services,
    caller: Caller,
    game_id: int | None,
    seen: int | None,
    *,
    consent: bool = False,
) -> Seat:
    """Show the next step of a hint. The game stays marked as assisted from then on."""
    seat = await seat_in_play(services, caller, game_id, seen)
    game = seat.game
    async with gate(services, seat, Ability.HINT, consent=consent):
        if game.hint:
            hint, plan = replace(game.hint, step=min(game.hint.step + 1, LAST_STEP)), game.plan
        else:
            hint, plan = await _first_hint(services, caller, game)
    return await act(services, caller, ShowHint(hint, plan), game.id, game.revision)


async def follow_hint(
    services: Services, caller: Caller, game_id: int, seen: int, move: Move
) -> Seat:
    seat = await seat_in_play(services, caller, game_id, seen)
    async with gate(services, seat, Ability.HINT):
        pass  # Only the gate's checks are needed, as the plan is already stored.
    return await act(services, caller, Follow(move), game_id, seen)


async def review(
    services: Services, caller: Caller, game_id: int | None, *, consent: bool = False
) -> tuple[Seat, Review]:
    """The moves that mattered. They are searched for once, and then read from the database."""
    seat = await find_seat(services, caller, game_id)
    async with services.database.read() as connection:
        stored = await load_review(connection, caller.id, seat.game)
    async with gate(services, seat, Ability.REVIEW, consent=consent, again=stored is not None):
        seat = await _with_rating(services, seat)
        if stored:
            return seat, Review.from_json(stored)
        found = await analyse(services, seat.game, caller.id)
        if found.outcome is Outcome.UNKNOWN and not seat.game.is_over:
            raise Undecided
    async with services.database.write() as connection:  # Only now that the help is recorded.
        await require_not_erased(connection, seat)
        await save_review(connection, caller.id, seat.game, found.as_json())
    return seat, found


async def par_line(services: Services, caller: Caller, game_id: int | None) -> tuple[Seat, History]:
    """The shortest win known, as a game to watch."""
    seat = await find_seat(services, caller, game_id)
    async with gate(services, seat, Ability.REVIEW):
        if seat.game.hides_cards:
            raise Refusal(
                tr("The solution would show the unseen cards, so finish or give up first.")
            )
        seat = await _with_rating(services, seat)
        if not (line := par_of(seat.game)):
            raise Refusal(tr("I know no win for this deal."))
        return seat, History(seat.game.history.start, tuple((move,) for move in line))


async def seat_to_show(
    services: Services, caller: Caller, game_id: int | None, kind: Ability
) -> Seat:
    """The caller's seat, if the gate lets them see this game's moves or review."""
    seat = await find_seat(services, caller, game_id)
    async with gate(services, seat, kind):
        return seat


async def try_again(
    services: Services, caller: Caller, game_id: int, seen: int, turns: int
) -> Seat:
    """Rewind an unfinished game. For a finished one, start a copy from that point."""
    seat = await seat_to_show(services, caller, game_id, Ability.REVIEW)
    game = seat.game
    if not game.is_over:
        return await act(services, caller, Rewind(turns), game_id, seen)
    return await start_copy(services, seat, History(game.history.start, game.history.turns[:turns]))


async def start_copy(services: Services, seat: Seat, history: History) -> Seat:
    """An assisted game at the cards of one that the caller may review, begun part-way."""
    caller, game = seat.caller, seat.game
    if history.position.is_won:
        raise Refusal(tr("There is nothing left to try from there."))

    async def already_copied(connection: Connection) -> Game | None:
        """The button may be pressed twice."""
        await lock_player(connection, caller.id)
        latest = await latest_own_game(connection, caller.id)
        return latest if latest and latest.history == history and latest.assisted else None

    private = None if traits_of(game).shared else game.private
    copy = await start_game(
        services, caller, game.deal, private=private, retry_of=history, precheck=already_copied
    )
    return await take_seat(services, caller, copy.game.id)


async def _first_hint(services: Services, caller: Caller, game: Game) -> tuple[Hint, Plan | None]:
    position = game.position
    par = game.rating and Plan(write_board(game.history.start), game.rating.line)
    for plan in (game.plan, par):
        if plan and (rest := plan.rest_from(position)):
            return Hint(1, rest[0].code), plan
    solution = await services.solver.advise(position, caller.id)
    if solution.verdict is Verdict.UNKNOWN:
        raise Undecided
    if solution.verdict is Verdict.WINNABLE:
        plan = Plan(write_board(position), write_moves(solution.line))
        return Hint(1, solution.line[0].code), plan
    slip = await services.solver.find_slip(game.history, caller.id)
    if slip.turns is None:
        return Hint(1, impossible=slip.exact), None
    board = write_board(game.history.positions()[slip.turns])
    return Hint(1, back_to=slip.turns), Plan(board, write_moves(slip.line))


async def _with_rating(services: Services, seat: Seat) -> Seat:
    rating = seat.game.rating or await rate(services, seat.game, seat.caller.id)
    return replace(seat, game=replace(seat.game, rating=rating))


_RECENT_TURNS = 3
"""It warns of a move up to this many turns back, as a player can tap faster than it checks."""


def is_on(seat: Seat) -> bool:
    """The coach is off in a contest, and on a board that others share."""
    game = seat.game
    if not seat.player.coach or game.is_over or game.hint or not game.history.turns:
        return False
    rights = allowed(seat)
    return Ability.HINT in rights and not (rights.one_try or traits_of(game).shared)


async def check_last_move(services: Services, seat: Seat) -> Seat | None:
    """The seat with a warning, which counts as help; None unless a recent move surely lost."""
    game, caller = seat.game, seat.caller
    with suppress(Refusal):  # The solver is busy, the player has moved on, or help is refused.
        if await services.solver.glance(game.position, caller.id) is not Verdict.LOST:
            return None
        if game.rating and game.rating.verdict == Verdict.LOST:
            return None
        slip = await services.solver.find_slip(game.history, caller.id)
        if (
            slip.turns is None
            or not slip.exact
            or len(game.history.turns) - slip.turns > _RECENT_TURNS
        ):
            return None
        async with gate(
            services, await seat_in_play(services, caller, game.id, game.revision), Ability.HINT
        ):
            plan = Plan(write_board(game.history.positions()[slip.turns]), write_moves(slip.line))
        warning = ShowHint(Hint(1, back_to=slip.turns, unasked=True), plan)
        return await act(services, caller, warning, game.id, game.revision)
    return None

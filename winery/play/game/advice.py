"""Hints, reviews and the coach: what the solver tells a player, always through `fair_play`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from winery.data.game.advice import load_review, save_review
from winery.data.game.games import Game
from winery.data.players.settings import lock_player
from winery.data.records import LAST_STEP, Hint, Plan
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.play.game.actions import Ability, Follow, Rewind, ShowHint
from winery.play.game.creating import start_game
from winery.play.game.dealing import rate
from winery.play.game.fair_play import NeedsConsent, gate, require_not_erased
from winery.play.game.seats import act, find_seat, latest_own_game, seat_in_play, take_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.play.players.settings import note_explained
from winery.play.runtime.services import Caller, Services
from winery.solver.answers import Moment, Verdict
from winery.words import tr


class Outcome(StrEnum):
    WON = "won"
    LOST_BY_A_MOVE = "lost-by-a-move"
    LOST_BY_NOW = "lost-by-now"
    """It is lost, but the move after the last winnable position is not proved to have lost it."""
    LOST_FROM_THE_DEAL = "lost-from-the-deal"
    LOST_SOMEWHERE = "lost-somewhere"
    """It is lost, and no position in it is known to be winnable."""
    WINNABLE = "winnable"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Review:
    outcome: Outcome
    moments: Sequence[Moment] = ()
    """The moves that mattered, in the order played."""

    def moment_at(self, at: int) -> Moment | None:
        return next((moment for moment in self.moments if moment.at == at), None)

    def as_json(self) -> str:
        moments = [(one.at, write_moves(one.line), one.saving) for one in self.moments]
        return json.dumps({"outcome": self.outcome, "moments": moments})

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        moments = [
            Moment(at, read_printed_moves(line), saving) for at, line, saving in stored["moments"]
        ]
        return cls(Outcome(stored["outcome"]), moments)


async def analyse(services: Services, game: Game, player: int | None) -> Review:
    """Search for a game's review. With no player waiting, its owner pays for the solver's time."""
    solver, history, payer = services.solver, game.history, game.owner_id
    if game.position.is_won:
        moments = await solver.find_costliest(history, par_of(game), player, payer)
        return Review(Outcome.WON, moments)
    solution = await solver.advise(game.position, player, payer=payer)
    if solution.verdict is Verdict.UNKNOWN:
        return Review(Outcome.UNKNOWN)
    if solution.verdict is Verdict.WINNABLE:
        way_on = [Moment(len(history.moves), solution.line)] if game.is_over else []
        return Review(Outcome.WINNABLE, way_on)
    slip = await solver.find_slip(history, player, payer=payer)
    if slip.turns is None:
        return Review(Outcome.LOST_FROM_THE_DEAL if slip.exact else Outcome.LOST_SOMEWHERE)
    at = sum(map(len, history.turns[: slip.turns])) + slip.within
    moment = Moment(at, slip.line[slip.within :])
    return Review(Outcome.LOST_BY_A_MOVE if slip.exact else Outcome.LOST_BY_NOW, [moment])


def review_ahead(services: Services, game: Game) -> None:
    """Search for a game's review now, so that the solver has it cached when it is asked for.

    Nothing is stored or shown, so it is no help. Only a player's latest game waits in the queue.
    """

    async def search() -> None:
        with suppress(Refusal):  # Its owner has used up their solver time for now.
            await analyse(services, replace(game, rating=await rate(services, game)), None)

    if traits_of(game).whole_game:
        services.background.add(("review", game.owner_id), search, first=True)


def par_of(game: Game) -> tuple[Move, ...]:
    return read_printed_moves(game.rating.line if game.rating else "")


def solution_of(game: Game) -> tuple[Move, ...]:
    """Return the shorter of the solver's win and this game's, or no moves if there is neither."""
    wins = par_of(game), game.history.moves if game.position.is_won else ()
    return min(filter(None, wins), key=len, default=())


class Undecided(Refusal):
    sentence = tr(
        "I searched as far as I can and cannot tell whether this can be won. That does "
        "not count as help."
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
        await _ask_before_a_first_hint(services, seat, consent)
        if game.hint:
            hint, plan = replace(game.hint, step=min(game.hint.step + 1, LAST_STEP)), game.plan
        else:
            hint, plan = await _first_hint(services, caller, game)
    return await act(services, caller, ShowHint(hint, plan), game.id, game.revision)


async def _ask_before_a_first_hint(services: Services, seat: Seat, consent: bool) -> None:
    """Say what a hint costs until the player has once agreed, unless the mode always asks."""
    is_free = seat.game.assisted or not traits_of(seat.game).whole_game
    if is_free or seat.player.knows("hint") or allowed(seat).hint_warning:
        return
    if not consent:
        cost = tr("A win with help does not raise your level. Later hints come without asking.")
        raise NeedsConsent(seat, Ability.HINT, cost)
    await note_explained(services, seat.caller, "hint")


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
    """Return the moves that mattered. They are searched for once, and stored for that revision."""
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
    """Return the solver's win as a game to watch, or the player's own if that is shorter."""
    seat = await find_seat(services, caller, game_id)
    async with gate(services, seat, Ability.REVIEW):
        if seat.game.hides_cards:
            raise Refusal(
                tr("The solution would show the unseen cards, so finish or give up first.")
            )
        seat = await _with_rating(services, seat)
        if not (line := solution_of(seat.game)):
            raise Refusal(tr("I know no win for this deal."))
        return seat, History(seat.game.history.start, tuple((move,) for move in line))


async def seat_to_show(
    services: Services, caller: Caller, game_id: int | None, kind: Ability
) -> Seat:
    """Return the caller's seat, if the gate lets them see this game's moves or review."""
    seat = await find_seat(services, caller, game_id)
    async with gate(services, seat, kind):
        return seat


async def try_again(
    services: Services, caller: Caller, game_id: int, seen: int, turns: int, within: int = 0
) -> Seat:
    """Go back to `within` moves after this many turns. If the game is over, do so in a copy."""
    seat = await seat_to_show(services, caller, game_id, Ability.REVIEW)
    if not seat.game.is_over:
        return await act(services, caller, Rewind(turns, within), game_id, seen)
    history = seat.game.history.cut(turns, within)
    return await start_copy(services, seat, replace(history, undone=()))


async def start_copy(services: Services, seat: Seat, history: History) -> Seat:
    """Start an assisted game part-way, at the cards of one that the caller may review."""
    caller, game = seat.caller, seat.game
    if history.position.is_won:
        raise Refusal(tr("There is nothing left to try from there."))

    async def already_copied(connection: Connection) -> Game | None:
        """Return the copy that an earlier press of the same button made, if any."""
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
"""The coach warns of a move this many turns back, as a player can tap faster than it checks."""


def may_be_coached(seat: Seat) -> bool:
    """Whether a coach may watch this seat. It may not in a contest or on a shared board."""
    game = seat.game
    if game.is_over or game.hint or not game.history.turns:
        return False
    rights = allowed(seat)
    return Ability.HINT in rights and not (rights.one_try or traits_of(game).shared)


async def check_last_move(services: Services, seat: Seat) -> Seat | None:
    """Return the seat with a warning, which counts as help, if a recent move surely lost."""
    game, caller = seat.game, seat.caller
    if not may_be_coached(seat):
        return None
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

"""Looking back over a game: where it was lost, or where a win spent its moves."""

from dataclasses import replace

from winery.data.games import mark_assisted
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.move_text import read_printed_moves
from winery.engine.moves import Move
from winery.play import moves
from winery.play.club import Caller, Club
from winery.play.dealing import rate
from winery.play.hints import Undecided
from winery.play.policies import POLICIES
from winery.play.policy import Help, Seat
from winery.play.seats import find_seat, start_game
from winery.solver.answers import Detour, Slip, Verdict


class StillWinnable:
    """Nothing has gone wrong yet."""


Finding = list[Detour] | Slip | StillWinnable


async def review(club: Club, caller: Caller, game_id: int | None) -> tuple[Seat, Finding]:
    seat = await _rated_seat(club, caller, game_id)
    finding = await _find(club, seat)
    await _count_as_help(club, seat)
    return seat, finding


async def par_line(club: Club, caller: Caller, game_id: int | None) -> tuple[Seat, History]:
    """The shortest win known, as a game to watch."""
    seat = await _rated_seat(club, caller, game_id)
    line = _par(seat)
    if not line:
        raise Refusal("I know no win for this deal.")
    await _count_as_help(club, seat)
    return seat, History(seat.game.history.start, tuple((move,) for move in line))


async def try_again(club: Club, caller: Caller, game_id: int, seen: int, turns: int) -> Seat:
    """Go back in a game that is still open. One that is over stays so, and is copied."""
    game = (await _rated_seat(club, caller, game_id)).game
    if not game.is_over:
        return await moves.act(club, caller, moves.rewind(turns), game_id, seen)
    history = History(game.history.start, game.history.turns[:turns])
    if history.position.is_won:
        raise Refusal("There is nothing left to try from there.")
    return await start_game(
        club,
        caller,
        game.deal,
        private=None if game.coop else game.private,
        day=game.day,
        history=history,
        assisted=True,
    )


async def _find(club: Club, seat: Seat) -> Finding:
    game, player = seat.game, seat.caller.id
    if game.position.is_won:
        return await club.solver.find_detours(game.history, _par(seat), player)
    solution = await club.solver.advise(game.position, player)
    if solution.verdict is Verdict.UNKNOWN:
        raise Undecided
    if solution.verdict is Verdict.WINNABLE:
        return StillWinnable()
    return await club.solver.find_slip(game.history, player)


async def _rated_seat(club: Club, caller: Caller, game_id: int | None) -> Seat:
    seat = await find_seat(club, caller, game_id)
    POLICIES[seat.game.mode].check_help(seat, Help.REVIEW)
    rating = seat.game.rating or await rate(club, seat.game, caller.id)
    return replace(seat, game=replace(seat.game, rating=rating))


def _par(seat: Seat) -> tuple[Move, ...]:
    return read_printed_moves(seat.game.rating.line if seat.game.rating else "")


async def _count_as_help(club: Club, seat: Seat) -> None:
    """Looking back at a game that is over is not help."""
    if seat.game.is_over or seat.game.assisted:
        return
    async with club.database.write() as connection:
        await mark_assisted(connection, seat.game.id)

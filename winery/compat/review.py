"""A review as it was released: the solver's own findings, with nothing stored."""

from dataclasses import replace

from winery.play.game.actions import Ability
from winery.play.game.advice import Undecided
from winery.play.game.dealing import rate
from winery.play.game.fair_play import gate
from winery.play.game.findings import par_of
from winery.play.game.seats import find_seat
from winery.play.modes.base import Seat
from winery.play.runtime.club import Caller, Club
from winery.solver.answers import Detour, Slip, Verdict


class StillWinnable:
    """Nothing has gone wrong yet."""


Finding = list[Detour] | Slip | StillWinnable


async def review(club: Club, caller: Caller, game_id: int | None) -> tuple[Seat, Finding]:
    seat = await find_seat(club, caller, game_id)
    async with gate(club, seat, Ability.REVIEW):
        game = replace(seat.game, rating=await rate(club, seat.game, caller.id))
        seat = replace(seat, game=game)
        if game.position.is_won:
            return seat, await club.solver.find_detours(game.history, par_of(game), caller.id)
        verdict = (await club.solver.advise(game.position, caller.id)).verdict
        if verdict is Verdict.UNKNOWN:
            raise Undecided
        if verdict is Verdict.WINNABLE:
            return seat, StillWinnable()
        return seat, await club.solver.find_slip(game.history, caller.id)

"""Listing a player's games, and clearing unfinished ones away."""

from collections.abc import Iterable
from contextlib import suppress

from winery.data.game.games import Game, games_of, unfinished_games
from winery.data.players.settings import load_player, update_player
from winery.engine.errors import Refusal
from winery.play.game.actions import GiveUp
from winery.play.game.seats import act, find_seat, latest_own_game
from winery.play.modes import allowed, modes_with, traits_of
from winery.play.modes.base import Seat
from winery.play.runtime.services import Caller, Services


async def all_games(services: Services, caller: Caller, skip: int, limit: int) -> list[Game]:
    async with services.database.read() as connection:
        return await games_of(connection, caller.id, modes_with(whole_game=True), limit, skip)


async def unfinished(services: Services, caller: Caller, skip: int, limit: int) -> list[Game]:
    async with services.database.read() as connection:
        modes = modes_with(whole_game=True)
        return await unfinished_games(connection, caller.id, modes, limit, skip)


async def clear(services: Services, caller: Caller, game_ids: Iterable[int]) -> list[Seat]:
    """Give up these games, except ranked and shared ones. Returns their finishes."""
    async with services.database.read() as connection:
        last_touched = (await load_player(connection, caller.id)).game_id
    cleared = []
    for game_id in game_ids:
        with suppress(Refusal):
            seat = await find_seat(services, caller, game_id)
            if not (allowed(seat).one_try or traits_of(seat.game).shared):
                cleared.append(await act(services, caller, GiveUp(), game_id))
    async with services.database.write() as connection:
        if any(seat.game.id == last_touched for seat in cleared):
            left = await latest_own_game(connection, caller.id)
            last_touched = left.id if left else None
        await update_player(connection, caller.id, game_id=last_touched)
    return cleared

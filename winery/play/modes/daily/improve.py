"""Trying for a shorter win at a daily, and making a result final in order to see another line.

A try takes over the undos and time of the one before, as a restart does, but adds no undo. So a
player ranks no higher for stopping short of a win, nor for playing a rehearsed line afresh.
"""

from dataclasses import replace

from winery.data.game.games import Game, daily_games
from winery.data.modes.daily import Result, load_result, save_result
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.game.creating import create_entry
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import DailyAttempt, daily_of, still_counts
from winery.play.modes.daily.mode import RESULT_IS_FINAL
from winery.play.modes.state import WrongMode
from winery.play.runtime.services import Caller, Services


async def improve(services: Services, caller: Caller, game_id: int | None) -> Seat:
    """Resume the open try at this game's daily, or begin one."""
    game = (await find_seat(services, caller, game_id)).game
    attempt = DailyAttempt.of(game)
    async with services.database.write() as connection:
        result = await _locked_result(connection, caller, game)
        if not (result and result.improvable and still_counts(game, services.now())):
            raise Refusal(RESULT_IS_FINAL)
        tries = await daily_games(connection, caller.id, daily_of(game), result.day)
        latest = max(tries, key=lambda one: (not one.is_over, one.seconds, one.undos))
        if latest.is_over:
            state = replace(attempt, to_beat=result.moves)
            latest = await create_entry(
                services,
                connection,
                caller.id,
                game.deal,
                state,
                assisted=result.assisted,
                follows=latest,
            )
    return await take_seat(services, caller, latest.id)


async def make_final(services: Services, caller: Caller, game_id: int | None) -> None:
    """End the improving of this game's daily. A try that is open no longer counts."""
    game = (await find_seat(services, caller, game_id)).game
    async with services.database.write() as connection:
        if result := await _locked_result(connection, caller, game):
            await save_result(connection, replace(result, improvable=False))


async def _locked_result(connection: Connection, caller: Caller, game: Game) -> Result | None:
    if not (game.daily and game.day):
        raise WrongMode
    await lock_player(connection, caller.id)
    return await load_result(connection, caller.id, game.daily, game.day)

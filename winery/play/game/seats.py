"""Sitting a player down at a game: the one they last touched, or one they name."""

from winery.data.playing.games import (
    Game,
    load_game,
    load_player_and_game,
    unfinished_games,
    unfinished_with_shared,
)
from winery.data.playing.players import Player, update_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes import all_modes, mode_named
from winery.play.modes.base import Seat
from winery.play.runtime.club import Caller, Club


class Elsewhere(Refusal):
    def __init__(self) -> None:
        super().__init__("That shared game is in another channel.")


class NoGame(Refusal):
    """The player has no game to act on."""


class NotYours(Refusal):
    def __init__(self, game: Game, player: Player) -> None:
        super().__init__("That is someone else's game, so only they can play it.")
        self.game, self.player = game, player


async def find_seat(club: Club, caller: Caller, game_id: int | None = None) -> Seat:
    """The caller at a game they may play; by default, the one they last touched."""
    async with club.database.read() as connection:
        player, game = await load_player_and_game(connection, caller.id, game_id)
        if game is None:
            raise NoGame("That game is no longer stored." if game_id else "You have no game yet.")
        if not mode_named(game.mode).may_play(caller, game):
            raise NotYours(game, player)
        return await observed(connection, Seat(caller, player, game, club.now()))


async def take_seat(club: Club, caller: Caller, game_id: int | None = None) -> Seat:
    """As `find_seat`, and the game becomes the one that typed commands act on."""
    seat = await find_seat(club, caller, game_id)
    if seat.player.game_id != seat.game.id:
        async with club.database.write() as connection:
            await touch(connection, seat)
    return seat


async def resume(club: Club, caller: Caller) -> Seat:
    """The game last touched; or, if that cannot be played here, the latest of one's own."""
    try:
        return await take_seat(club, caller)
    except NoGame:
        async with club.database.read() as connection:
            for mode in all_modes():
                await mode.check_waiting(connection, caller)
        raise
    except Elsewhere:
        async with club.database.read() as connection:
            own = await unfinished_games(connection, caller.id, 1)
        if not own:
            raise NoGame("Your shared game is in another channel, and you have no other.") from None
        return await take_seat(club, caller, own[0].id)


async def watch(club: Club, game_id: int) -> Seat:
    """A seat for no player, from which to draw a game or copy its cards."""
    async with club.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            raise NoGame("That game is no longer stored.")
        return await observed(connection, Seat(Caller(0, ""), Player(0), game, club.now()))


async def observed(connection: Connection, seat: Seat) -> Seat:
    mode = mode_named(seat.game.mode)
    context = await mode.observe(connection, seat)
    return Seat(seat.caller, await mode.settings(connection, seat), seat.game, seat.now, context)


async def touch(connection: Connection, seat: Seat) -> None:
    if seat.player.game_id != seat.game.id:
        await update_player(connection, seat.player.id, game_id=seat.game.id)


async def other_games(club: Club, seat: Seat, limit: int) -> list[Game]:
    async with club.database.read() as connection:
        games = await unfinished_with_shared(connection, seat.player.id, limit + 1)
    return [game for game in games if game.id != seat.game.id][:limit]

"""Loading a game for a player: the one they last touched, or one they name."""

from winery.data.game.games import Game, load_game, load_player_and_game, unfinished_games
from winery.data.players.settings import Player, update_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes import all_modes, mode_named, modes_with, traits_of
from winery.play.modes.base import Seat
from winery.play.runtime.services import Caller, Services
from winery.words import tr


class Elsewhere(Refusal):
    def __init__(self) -> None:
        super().__init__(tr("That shared game is in another channel."))


class NoGame(Refusal):
    """The player has no game to act on."""


class NotYours(Refusal):
    def __init__(self, game: Game, player: Player) -> None:
        super().__init__(tr("That is someone else's game, so only they can play it."))
        self.game, self.player = game, player


async def find_seat(services: Services, caller: Caller, game_id: int | None = None) -> Seat:
    """Return the caller's seat at a game they may play; by default, the one they last touched."""
    async with services.database.read() as connection:
        player, game = await load_player_and_game(connection, caller.id, game_id)
        if game is None:
            raise NoGame(
                tr("That game is no longer stored.") if game_id else tr("You have no game yet.")
            )
        if game.owner_id != caller.id and not traits_of(game).shared:
            raise NotYours(game, player)
        return await observe(connection, Seat(caller, player, game, services.now()))


async def take_seat(services: Services, caller: Caller, game_id: int | None = None) -> Seat:
    """Find the caller's seat, and make its game the one that their typed commands act on."""
    seat = await find_seat(services, caller, game_id)
    if seat.player.game_id != seat.game.id:
        async with services.database.write() as connection:
            await select_game(connection, seat)
    return seat


async def resume(services: Services, caller: Caller) -> Seat:
    """Return to the game last touched or, if it is in another channel, to one's own latest."""
    try:
        return await take_seat(services, caller)
    except NoGame:
        async with services.database.read() as connection:
            for mode in all_modes():
                await mode.check_waiting(connection, caller)
        raise
    except Elsewhere:
        async with services.database.read() as connection:
            own = await latest_own_game(connection, caller.id)
        if not own:
            raise NoGame(
                tr("Your shared game is in another channel, and you have no other.")
            ) from None
        return await take_seat(services, caller, own.id)


async def spectators_seat(services: Services, game_id: int) -> Seat:
    """Return a seat for no player, whose caller's id is 0, from which to draw a game or copy it."""
    async with services.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            raise NoGame(tr("That game is no longer stored."))
        return await observe(connection, Seat(Caller(0, ""), Player(0), game, services.now()))


async def owners_seat(services: Services, game_id: int) -> Seat:
    """Return the owner's seat, to redraw their board unasked. Its caller has no name."""
    game = (await spectators_seat(services, game_id)).game
    return await find_seat(services, Caller(game.owner_id, ""), game_id)


async def observe(connection: Connection, seat: Seat) -> Seat:
    return await mode_named(seat.game.mode).observe(connection, seat)


async def latest_own_game(connection: Connection, player_id: int) -> Game | None:
    """Return the unfinished whole game that they last played alone."""
    alone = modes_with(shared=False, whole_game=True)
    return next(iter(await unfinished_games(connection, player_id, alone, 1)), None)


async def select_game(connection: Connection, seat: Seat) -> None:
    """Make it the game that the player's typed commands act on."""
    if seat.player.game_id != seat.game.id:
        await update_player(connection, seat.player.id, game_id=seat.game.id)


async def other_games(services: Services, seat: Seat, limit: int) -> list[Game]:
    async with services.database.read() as connection:
        modes = modes_with(whole_game=True)
        games = await unfinished_games(connection, seat.player.id, modes, limit + 1)
    return [game for game in games if game.id != seat.game.id][:limit]

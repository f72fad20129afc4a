"""Sitting a player down at a game: a new one, the one they last touched, or one they name."""

from dataclasses import dataclass, replace

from winery.data.database import Connection
from winery.data.games import Game, insert_game, load_game, unfinished_games
from winery.data.players import Player, load_player, update_player
from winery.data.values import Deal
from winery.engine.errors import Refusal
from winery.engine.history import History, Turn
from winery.play.club import Caller, Club
from winery.play.dealing import rate_later


class NoGame(Refusal):
    """The player has no game to act on."""


class NotYours(Refusal):
    def __init__(self, game: Game, player: Player) -> None:
        super().__init__("That is someone else's game, so only they can play it.")
        self.game, self.player = game, player


@dataclass(frozen=True)
class Seat:
    """A game as one player has it before them."""

    caller: Caller
    player: Player
    game: Game

    @property
    def private(self) -> bool:
        return self.player.private if self.game.private is None else self.game.private


async def find_seat(club: Club, caller: Caller, game_id: int | None = None) -> Seat:
    """The caller at a game they may play; by default, the one they last touched."""
    async with club.database.read() as connection:
        player = await load_player(connection, caller.id)
        wanted = game_id or player.game_id
        game = await load_game(connection, wanted) if wanted else None
    if game is None:
        raise NoGame("That game is no longer stored." if game_id else "You have no game yet.")
    if game.owner_id != caller.id:
        raise NotYours(game, player)
    return Seat(caller, player, game)


async def take_seat(club: Club, caller: Caller, game_id: int | None = None) -> Seat:
    """As `find_seat`, and the game becomes the one that typed commands act on."""
    seat = await find_seat(club, caller, game_id)
    if seat.player.game_id != seat.game.id:
        async with club.database.write() as connection:
            await touch(connection, seat)
    return seat


async def touch(connection: Connection, seat: Seat) -> None:
    if seat.player.game_id != seat.game.id:
        await update_player(connection, seat.player.id, game_id=seat.game.id)


async def start_game(
    club: Club,
    caller: Caller,
    deal: Deal,
    private: bool | None = None,
    *,
    turns: tuple[Turn, ...] = (),
    assisted: bool = False,
) -> Seat:
    """Every other game of the player's stays as it is."""
    now, history = club.now(), History(deal.cards, turns)
    game = Game(club.new_id(), caller.id, history, deal.number, private, now, now)
    game = replace(game, rating=deal.rating, assisted=assisted)
    async with club.database.write() as connection:
        await insert_game(connection, game)
        await touch(
            connection, seat := Seat(caller, await load_player(connection, caller.id), game)
        )
    rate_later(club, game)
    return seat


async def other_games(club: Club, seat: Seat, limit: int) -> list[Game]:
    async with club.database.read() as connection:
        games = await unfinished_games(connection, seat.player.id, limit + 1)
    return [game for game in games if game.id != seat.game.id][:limit]

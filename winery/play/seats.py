"""Sitting a player down at a game: a new one, the one they last touched, or one they name."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from winery.data.database import Connection
from winery.data.games import (
    Game,
    count_open,
    insert_game,
    load_game,
    load_player_and_game,
    unfinished_games,
)
from winery.data.players import Player, load_player, update_player
from winery.data.values import Deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.play.club import Caller, Club
from winery.play.dealing import rate_later
from winery.play.policies import POLICIES
from winery.play.policy import Seat
from winery.play.together.coop import Elsewhere

MOST_OPEN = 200
"""Counted over a day, so that years of games left unfinished never lock anyone out."""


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
        if not POLICIES[game.mode].may_play(caller, game):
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
    except Elsewhere:
        async with club.database.read() as connection:
            own = await unfinished_games(connection, caller.id, 1)
        if not own:
            raise NoGame("Your co-op game is in another channel, and you have no other.") from None
        return await take_seat(club, caller, own[0].id)


async def watch(club: Club, game_id: int) -> Seat:
    """Nobody in particular at a game, to look at it."""
    async with club.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            raise NoGame("That game is no longer stored.")
        return await observed(connection, Seat(Caller(0, ""), Player(0), game, club.now()))


async def observed(connection: Connection, seat: Seat) -> Seat:
    return await POLICIES[seat.game.mode].observe(connection, seat)


async def touch(connection: Connection, seat: Seat) -> None:
    if seat.player.game_id != seat.game.id:
        await update_player(connection, seat.player.id, game_id=seat.game.id)


def blank_game(club: Club, owner_id: int, deal: Deal, **details: Any) -> Game:
    """A game of these cards, not yet stored. `details` are any other fields of `Game`."""
    now = club.now()
    game = Game(club.new_id(), owner_id, History(deal.cards), deal.number, None, now, now)
    return replace(game, rating=deal.rating, **details)


async def start_game(club: Club, caller: Caller, deal: Deal, **details: Any) -> Seat:
    """Every other game of the player's stays as it is."""
    game = blank_game(club, caller.id, deal, **details)
    async with club.database.write() as connection:
        if await count_open(connection, caller.id, club.now() - timedelta(days=1)) >= MOST_OPEN:
            raise Refusal(
                f"You have left {MOST_OPEN} games unfinished since yesterday; "
                "finish or give up one with /winery show before dealing more."
            )
        await insert_game(connection, game)
        await POLICIES[game.mode].begin(connection, game)
        seat = Seat(caller, await load_player(connection, caller.id), game, club.now())
        await touch(connection, seat)
        seat = await observed(connection, seat)
    rate_later(club, game)
    return seat


async def other_games(club: Club, seat: Seat, limit: int) -> list[Game]:
    async with club.database.read() as connection:
        games = await unfinished_games(connection, seat.player.id, limit + 1)
    return [game for game in games if game.id != seat.game.id][:limit]

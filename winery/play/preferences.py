"""A player's settings."""

from winery.data.players import Player, load_player, update_player
from winery.play.club import Caller, Club


async def preferences(club: Club, caller: Caller) -> Player:
    async with club.database.read() as connection:
        return await load_player(connection, caller.id)


async def set_preference(club: Club, caller: Caller, name: str, value: bool) -> Player:
    async with club.database.write() as connection:
        await update_player(connection, caller.id, **{name: value})
        return await load_player(connection, caller.id)

"""A player's settings."""

from zoneinfo import ZoneInfo

from winery.data.playing.players import Player, load_player, update_player
from winery.play.calendar.zone_changes import changing_zone
from winery.play.calendar.zones import zone_of
from winery.play.runtime.club import Caller, Club


async def preferences(club: Club, caller: Caller) -> Player:
    async with club.database.read() as connection:
        return await load_player(connection, caller.id)


async def set_preference(club: Club, caller: Caller, name: str, on: bool) -> Player:
    value = (caller.account_name if on else None) if name == "public_name" else on
    async with club.database.write() as connection:
        await update_player(connection, caller.id, **{name: value})
        if name == "private":
            await update_player(connection, caller.id, privacy_settled=True)
        return await load_player(connection, caller.id)


async def set_zone(club: Club, caller: Caller, zone: str | None) -> Player:
    async with club.database.write() as connection:
        async with changing_zone(connection, caller.id, club.now()):
            await update_player(connection, caller.id, zone=zone)
        return await load_player(connection, caller.id)


async def zone_in_force(club: Club, caller: Caller) -> ZoneInfo:
    async with club.database.read() as connection:
        return await zone_of(connection, caller.id)

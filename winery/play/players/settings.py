"""A player's settings, and which language to speak to them and to their server."""

from contextlib import suppress
from typing import NamedTuple
from zoneinfo import ZoneInfo

from winery.data.players import settings
from winery.data.players.settings import Player, load_player, update_player
from winery.data.server.settings import load_server
from winery.play.players.zones import changing_zone, zone_of
from winery.play.runtime.services import Caller, NotSaved, Services
from winery.words import language_for


async def preferences(services: Services, caller: Caller) -> Player:
    async with services.database.read() as connection:
        return await load_player(connection, caller.id)


async def set_preference(services: Services, caller: Caller, name: str, on: bool) -> None:
    value = (caller.account_name if on else None) if name == "public_name" else on
    async with services.database.write() as connection:
        await update_player(connection, caller.id, **{name: value})
        if name == "private":
            await update_player(connection, caller.id, privacy_settled=True)


async def note_explained(
    services: Services, caller: Caller, thing: str, board: str | None = None
) -> None:
    with suppress(NotSaved):  # It is then explained once more.
        async with services.database.write() as connection:
            await settings.save_explained(connection, caller.id, thing, board)


async def set_zone(services: Services, caller: Caller, zone: str | None) -> None:
    now = services.now()
    async with services.database.write() as connection, changing_zone(connection, caller.id, now):
        await update_player(connection, caller.id, zone=zone)


async def zone_in_force(services: Services, caller: Caller) -> ZoneInfo:
    async with services.database.read() as connection:
        return await zone_of(connection, caller.id)


class Chosen(NamedTuple):
    """The languages stored for a player and their server. None means that there is none."""

    own: str | None
    server: str | None
    seen: str | None
    """The language of their Discord app when they last used the bot."""


async def chosen_languages(services: Services, caller: Caller) -> Chosen:
    async with services.database.read() as connection:
        player = await load_player(connection, caller.id)
        server = await load_server(connection, caller.server_id) if caller.server_id else None
    return Chosen(player.language, server.language if server else None, player.seen_language)


async def note_seen_language(services: Services, player_id: int, language: str) -> None:
    async with services.database.write() as connection:
        await settings.update_if_stored(connection, player_id, seen_language=language)


async def choose_language(services: Services, caller: Caller, language: str | None) -> None:
    async with services.database.write() as connection:
        await update_player(connection, caller.id, language=language)


async def players_language(services: Services, player_id: int) -> str:
    """Return the language for a DM: their choice, or else the one that they were last seen with."""
    async with services.database.read() as connection:
        player = await load_player(connection, player_id)
    return language_for(player.language or player.seen_language)


async def servers_language(services: Services, server_id: int | None) -> str:
    async with services.database.read() as connection:
        return language_for((await load_server(connection, server_id or 0)).language)

"""Which language to speak to a player, and to a server."""

from typing import NamedTuple

from winery.data.playing.players import load_player, save_seen_language, update_player
from winery.data.server.servers import load_server
from winery.play.runtime.club import Caller, Club
from winery.words.languages import language_for


class Chosen(NamedTuple):
    """What is stored. None means that no choice has been made."""

    own: str | None
    server: str | None
    seen: str | None
    """None too for someone who is not stored."""


async def chosen_languages(club: Club, caller: Caller) -> Chosen:
    async with club.database.read() as connection:
        player = await load_player(connection, caller.id)
        server = await load_server(connection, caller.server_id) if caller.server_id else None
    return Chosen(player.language, server.language if server else None, player.seen_language)


async def note_seen_language(club: Club, player_id: int, language: str) -> None:
    """It stores nothing about someone who is not stored already."""
    async with club.database.write() as connection:
        await save_seen_language(connection, player_id, language)


async def choose_language(club: Club, caller: Caller, language: str | None) -> None:
    async with club.database.write() as connection:
        await update_player(connection, caller.id, language=language)


async def players_language(club: Club, player_id: int) -> str:
    """For a DM: their choice, or else the language that they were last seen with."""
    async with club.database.read() as connection:
        player = await load_player(connection, player_id)
    return language_for(player.language or player.seen_language)


async def servers_language(club: Club, server_id: int | None) -> str:
    async with club.database.read() as connection:
        return language_for((await load_server(connection, server_id or 0)).language)

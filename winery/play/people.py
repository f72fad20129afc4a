"""A player's own affairs: settings, the servers they play in, and their data."""

import json
from contextlib import suppress
from dataclasses import asdict, is_dataclass

from winery.data.dailies import mark_spent, player_results
from winery.data.database import NotSaved
from winery.data.personal import erase_everything_about, everything_about
from winery.data.players import Player, load_player, lock_player, update_player
from winery.data.servers import member_name
from winery.play.club import Caller, Club
from winery.play.daily.attempts import attempt_mark
from winery.play.daily.days import day_of
from winery.play.daily.deals import DAILY_GAMES
from winery.play.daily.standings import enrol


async def preferences(club: Club, caller: Caller) -> Player:
    async with club.database.read() as connection:
        return await load_player(connection, caller.id)


async def set_preference(club: Club, caller: Caller, name: str, on: bool) -> Player:
    value = (caller.account_name if on else None) if name == "public_name" else on
    async with club.database.write() as connection:
        await update_player(connection, caller.id, **{name: value})
        return await load_player(connection, caller.id)


async def greet(club: Club, caller: Caller) -> None:
    """Using the bot in a server is what puts someone on its boards, so no member list is read."""
    if caller.server_id is None:
        return
    async with club.database.read() as connection:
        if await member_name(connection, caller.id, caller.server_id) == caller.name:
            return
    with suppress(NotSaved):  # On a full disk, what only reads should still work.
        async with club.database.write() as connection:
            await enrol(connection, caller)


async def download(club: Club, caller: Caller) -> tuple[bytes, dict[str, int]]:
    """Everything kept about the caller as JSON, and how many rows there are of each kind."""

    def plain(value: object) -> object:
        return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)

    async with club.database.read() as connection:
        data = await everything_about(connection, caller.id)
    text = json.dumps(data, default=plain, indent=1, ensure_ascii=False)
    return text.encode(), {kind: len(rows) for kind, rows in data.items()}


async def erase(club: Club, caller: Caller) -> None:
    """All that stays is a nameless mark for each of today's attempts, until the day ends."""
    today = day_of(club.now())
    marks = {g.id: await attempt_mark(club, caller.id, g.id, today) for g in DAILY_GAMES}
    async with club.database.write() as connection:
        await lock_player(connection, caller.id)
        for result in await player_results(connection, caller.id):
            if result.day == today:
                await mark_spent(connection, today, marks[result.rules])
        await erase_everything_about(connection, caller.id)

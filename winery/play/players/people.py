"""A player's own affairs: settings, the servers they play in, and their data."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from winery.data.groups.entrants import events_entered
from winery.data.personal import erase_everything_about, everything_about
from winery.data.playing.players import Player, load_player, lock_player, update_player
from winery.data.records import Rating
from winery.data.sending.posts import mark_due
from winery.data.server.moderation import excluded_from, set_excluded
from winery.data.server.servers import (
    member_name,
    note_arrival,
    note_seen,
    save_member,
    set_home_if_first,
    was_seen,
)
from winery.data.server.standings import copy_scores
from winery.data.storage.database import Connection, NotSaved
from winery.play.calendar.zones import today_for, zone_of
from winery.play.game.fair_play import contests
from winery.play.modes import all_modes
from winery.play.players.marks import leave_mark, take_mark
from winery.play.runtime.club import Caller, Club
from winery.play.sending.posts import day_changed

_MONTH = timedelta(days=30)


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
    today = club.now().date()
    async with club.database.read() as connection:
        if await was_seen(connection, caller.id, caller.server_id, caller.name, today - _MONTH):
            return
    with suppress(NotSaved):  # On a full disk, what only reads should still work.
        async with club.database.write() as connection:
            await enrol(connection, caller, club.now())
            await note_seen(connection, caller.id, caller.server_id, today)


async def enrol(connection: Connection, caller: Caller, now: datetime | None = None) -> None:
    """Put the caller on the boards of the server they are in, under the name they have there."""
    if not (server_id := caller.server_id):
        return
    await lock_player(connection, caller.id)
    is_new = await member_name(connection, caller.id, server_id) is None
    await save_member(connection, caller.id, server_id, caller.name)
    if is_new:
        await set_home_if_first(connection, caller.id, server_id)
        today = await today_for(connection, caller.id, now) if now else None
        await note_arrival(connection, caller.id, server_id, today)
        if await take_mark(connection, "excluded", caller.id, server_id):
            await set_excluded(connection, caller.id, server_id, on=True)
        else:
            await copy_scores(connection, caller.id, server_id)


async def set_zone(club: Club, caller: Caller, zone: str | None) -> Player:
    async with club.database.write() as connection:
        await update_player(connection, caller.id, zone=zone)
        return await load_player(connection, caller.id)


async def zone_in_force(club: Club, caller: Caller) -> ZoneInfo:
    async with club.database.read() as connection:
        return await zone_of(connection, caller.id)


async def download(club: Club, caller: Caller) -> tuple[bytes, dict[str, int]]:
    """Everything kept about the caller as JSON, and how many rows there are of each kind.

    The solver's lines are not about them, and any game's cards may become a challenge, so no game
    comes with one.
    """
    async with club.database.read() as connection:
        data = await everything_about(connection, caller.id)
        found = await contests(club, connection, caller)
    secret = {one.entry.id for one in found if one.entry and one.secret}
    for game in data["games"]:
        game.update(plan=None, hint=None, deal=None if game["id"] in secret else game["deal"])
    text = await asyncio.to_thread(json.dumps, data, default=_plain, indent=1, ensure_ascii=False)
    return text.encode(), {kind: len(rows) for kind, rows in data.items()}


def _plain(value: object) -> object:
    if isinstance(value, Rating):
        return asdict(value) | {"line": "", "par": value.par}
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


async def erase(club: Club, caller: Caller) -> None:
    """All that stays is the nameless marks that each mode leaves."""
    async with club.database.write() as connection:
        await lock_player(connection, caller.id)
        for mode in all_modes():
            await mode.before_erasing(connection, caller.id, club.now())
        for server_id in await excluded_from(connection, caller.id):
            await leave_mark(connection, "excluded", caller.id, server_id)
        # Whatever post names them is drawn again.
        await mark_due(connection, await events_entered(connection, caller.id), club.now())
        today = await today_for(connection, caller.id, club.now())
        await day_changed(connection, caller.id, today, club.now())
        await erase_everything_about(connection, caller.id)

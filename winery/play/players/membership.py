"""Which servers a player has used the bot in, and under what name."""

from contextlib import suppress
from datetime import datetime

from winery.data.players.settings import lock_player
from winery.data.server.moderation import RulingKind, apply
from winery.data.server.settings import member_name, save_member, set_home_if_first, was_seen
from winery.data.storage.database import Connection, NotSaved
from winery.play.modes.daily.standings import rescore
from winery.play.players.fingerprints import remove_fingerprint
from winery.play.players.zones import changing_zone, today_for
from winery.play.runtime.services import Caller, Services
from winery.play.server.divisions import place_player


async def record_visit(services: Services, caller: Caller) -> None:
    """Enrol the caller in their server, once a day. This is why no member list need be read."""
    if caller.server_id is None:
        return
    today = services.now().date()
    async with services.database.read() as connection:
        if await was_seen(connection, caller.id, caller.server_id, caller.name, today):
            return
    with suppress(NotSaved):  # On a full disk, what only reads should still work.
        async with services.database.write() as connection:
            await enrol(connection, caller, services.now())


async def enrol(connection: Connection, caller: Caller, now: datetime) -> None:
    """Put the caller on the boards of the server they are in, under the name they have there."""
    if not (server_id := caller.server_id):
        return
    await lock_player(connection, caller.id)
    is_new = await member_name(connection, caller.id, server_id) is None
    await save_member(connection, caller.id, server_id, caller.name, seen_on=now.date())
    if is_new:
        async with changing_zone(connection, caller.id, now):
            await set_home_if_first(connection, caller.id, server_id)
        today = await today_for(connection, caller.id, now)
        await save_member(connection, caller.id, server_id, caller.name, since=today)
        if await remove_fingerprint(connection, "excluded", caller.id, server_id):
            await apply(connection, RulingKind.EXCLUDED, player_id=caller.id, server_id=server_id)
        else:
            await rescore(connection, caller.id, today)
            await place_player(connection, caller.id, today, now)

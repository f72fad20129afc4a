"""Keeping each server's champion role with last week's champions."""

from dataclasses import dataclass
from datetime import datetime

from winery.data.server.champions import Holder, current_holders, expected_holders, set_holder
from winery.data.server.settings import member_name, servers_set_up, update_server
from winery.data.storage.database import Connection
from winery.play.calendar.days import Period
from winery.play.outbox import Priority, Send, enqueue
from winery.play.runtime.services import Services


@dataclass(frozen=True)
class SetRole(Send):
    """Give it or take it back, whichever is right when this is delivered."""

    kind = "set role"
    priority = Priority.LOW
    player_id: int
    server_id: int
    role_id: int

    @property
    def holder(self) -> Holder:
        return Holder(self.player_id, self.server_id, self.role_id)


async def enqueue_role_changes(services: Services) -> None:
    async with services.database.read() as connection:
        if not await _wrong_holders(connection, services.now()):
            return
    async with services.database.write() as connection:  # Read again, as one may have been erased.
        for holder in await _wrong_holders(connection, services.now()):
            await enqueue(connection, SetRole(*holder), services.now())


async def _wrong_holders(connection: Connection, now: datetime) -> list[Holder]:
    wrong = await current_holders(connection) ^ await _expected(connection, now)
    refused = {server.id for server in await servers_set_up(connection) if server.role_refused}
    return sorted(holder for holder in wrong if holder.server_id not in refused)


async def give_role_again(connection: Connection, server_id: int, now: datetime) -> None:
    """Even to last week's champion, who may have lost it since, or where Discord refused before."""
    await update_server(connection, server_id, role_refused=False)
    for holder in await _expected(connection, now, server_id):
        await enqueue(connection, SetRole(*holder), now)


async def should_hold(services: Services, send: SetRole) -> bool:
    async with services.database.read() as connection:
        return send.holder in await _expected(connection, services.now(), send.server_id)


async def record_role(services: Services, send: SetRole, *, holds: bool) -> None:
    async with services.database.write() as connection:
        if holds and await member_name(connection, send.player_id, send.server_id) is None:
            await enqueue(connection, send, services.now())  # They erased their data meanwhile.
        else:
            await set_holder(connection, send.holder, holds=holds)


async def _expected(
    connection: Connection, now: datetime, server_id: int | None = None
) -> set[Holder]:
    monday = Period.WEEK.last_finished(now)[0]
    return await expected_holders(connection, Period.WEEK, monday, server_id)

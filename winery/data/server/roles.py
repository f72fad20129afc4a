"""Who holds each server's champion role, and who should."""

from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import champions, exclusions, members, role_holders, servers


class Holder(NamedTuple):
    player_id: int
    server_id: int
    role_id: int


async def current_holders(connection: Connection, player_id: int | None = None) -> set[Holder]:
    query = sa.select(role_holders)
    rows = await connection.execute(query.filter_by(player_id=player_id) if player_id else query)
    return {Holder(*row) for row in rows}


async def expected_holders(
    connection: Connection, period: str, first_day: date, server_id: int | None = None
) -> set[Holder]:
    """That period's champions, in the servers that give them a role."""
    excluded = sa.exists().where(*(column == champions.c[column.name] for column in exclusions.c))
    is_member = sa.exists().where(*(key == champions.c[key.name] for key in members.primary_key))
    query = (
        sa.select(champions.c.player_id, servers.c.id, servers.c.champion_role)
        .filter_by(period=period, first_day=first_day)
        .join(servers, servers.c.id == champions.c.server_id)
        .where(servers.c.champion_role.is_not(None), is_member, ~excluded)
    )
    rows = await connection.execute(query.where(servers.c.id == server_id) if server_id else query)
    return {Holder(*row) for row in rows}


async def set_holder(connection: Connection, holder: Holder, *, holds: bool) -> None:
    if holds:
        await put(connection, role_holders, holder._asdict())
    else:
        await connection.execute(role_holders.delete().filter_by(**holder._asdict()))

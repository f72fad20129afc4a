"""Servers: who has played in each, and where its recap goes."""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from winery.data.database import Connection, put
from winery.data.tables import members, servers


@dataclass(frozen=True)
class Server:
    id: int
    channel_id: int | None = None
    recapped: date | None = None
    """The last day whose recap was dealt with."""
    refused: bool = False
    """Whether Discord refused the last recap."""


async def member_name(connection: Connection, player_id: int, server_id: int) -> str | None:
    query = sa.select(members.c.name).filter_by(player_id=player_id, server_id=server_id)
    name: str | None = await connection.scalar(query)
    return name


async def save_member(connection: Connection, player_id: int, server_id: int, name: str) -> None:
    await put(connection, members, {"player_id": player_id, "server_id": server_id, "name": name})


async def load_server(connection: Connection, server_id: int) -> Server:
    row = (await connection.execute(sa.select(servers).filter_by(id=server_id))).first()
    return Server(**row._asdict()) if row else Server(server_id)


async def update_server(connection: Connection, server_id: int, **changes: object) -> None:
    await put(connection, servers, {"id": server_id, **changes}, refused=False)


def _due(day: date) -> sa.ColumnElement[bool]:
    behind = sa.or_(servers.c.recapped.is_(None), servers.c.recapped < day)
    return sa.and_(servers.c.channel_id.is_not(None), behind)


async def servers_due(connection: Connection, day: date) -> list[Server]:
    query = sa.select(servers).where(_due(day)).order_by(servers.c.id)
    return [Server(**row._asdict()) for row in await connection.execute(query)]


async def claim_recap(connection: Connection, server_id: int, day: date) -> bool:
    """True for exactly one caller, in whichever process."""
    claim = servers.update().where(servers.c.id == server_id, _due(day))
    return (await connection.execute(claim.values(recapped=day, refused=False))).rowcount == 1

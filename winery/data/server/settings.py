"""Servers: who has played in each, and how each is set up."""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from winery.data.storage.database import Connection, put, put_once
from winery.data.tables import featured_dailies, members, players, servers

NAMELESS = ""
"""Stored in place of a name that has been forgotten. It is shown as "Former player"."""


@dataclass(frozen=True)
class Server:
    """A server's set-up. Its fields are the columns of `servers`, in order."""

    id: int
    channel_id: int | None = None
    posted_through: date | None = None
    """The last day whose results were queued for posting, or skipped. Its column is `recapped`."""
    refused: bool = False
    """Whether Discord refused the last day's post."""
    zone: str | None = None
    hour: int = 6
    """When the day's post goes up, in that zone."""
    ping_role: int | None = None
    champion_role: int | None = None
    role_refused: bool = False
    private: bool = False
    """Whether boards are private unless a player says otherwise."""
    set_up_on: date | None = None
    language: str | None = None
    """The language of its shared posts. None is English."""
    featured: str | None = None
    """The id of the daily that a manager chose to feature. With None, recent play decides."""
    tells_wins: bool = True
    """Whether the channel hears of a win."""


async def member_name(connection: Connection, player_id: int, server_id: int) -> str | None:
    query = sa.select(members.c.name).filter_by(player_id=player_id, server_id=server_id)
    return (await connection.scalars(query)).first()


async def save_member(
    connection: Connection, player_id: int, server_id: int, name: str, **dates: date
) -> None:
    member = {"player_id": player_id, "server_id": server_id, "name": name}
    await put(connection, members, member | dates)


async def was_seen(
    connection: Connection, player_id: int, server_id: int, name: str, since: date
) -> bool:
    """Whether they have used the bot there under that name since that day."""
    member = sa.select(members.c.name).filter_by(player_id=player_id, server_id=server_id)
    return bool(await connection.scalar(member.where(members.c.seen_on >= since)) == name)


async def forget_names_in_idle_servers(connection: Connection, today: date, since: date) -> None:
    """Drop the names in every server where nobody has been seen since that day."""
    await connection.execute(members.update().filter_by(seen_on=None).values(seen_on=today))
    idle = sa.select(members.c.server_id).group_by(members.c.server_id)
    idle = idle.having(sa.func.max(members.c.seen_on) < since)
    named = members.update().where(members.c.server_id.in_(idle), members.c.name != NAMELESS)
    await connection.execute(named.values(name=NAMELESS))


async def set_home_if_first(connection: Connection, player_id: int, server_id: int) -> None:
    """Make this the server whose time zone the player follows, unless they have one."""
    first = players.update().filter_by(id=player_id, home_server=None)
    await connection.execute(first.values(home_server=server_id))


async def count_members(connection: Connection, server_id: int) -> int:
    query = sa.select(sa.func.count()).where(members.c.server_id == server_id)
    return await connection.scalar(query) or 0


async def servers_set_up(connection: Connection) -> list[Server]:
    rows = await connection.execute(sa.select(servers).order_by(servers.c.id))
    return [Server(*row) for row in rows]


async def load_server(connection: Connection, server_id: int) -> Server:
    row = (await connection.execute(sa.select(servers).filter_by(id=server_id))).first()
    return Server(*row) if row else Server(server_id)


async def update_server(connection: Connection, server_id: int, **changes: object) -> None:
    await put(connection, servers, {"id": server_id, **changes}, refused=False)


async def claim_day_to_post(connection: Connection, server_id: int, day: date) -> bool:
    """Record the day as posted. It returns True to exactly one caller, in whichever process."""
    behind = sa.or_(servers.c.recapped.is_(None), servers.c.recapped < day)
    claim = servers.update().filter_by(id=server_id).where(servers.c.channel_id.is_not(None))
    claim = claim.where(behind).values(recapped=day, refused=False)
    return (await connection.execute(claim)).rowcount == 1


async def load_featured(connection: Connection, server_id: int, day: date) -> str | None:
    query = sa.select(featured_dailies.c.daily).filter_by(server_id=server_id, day=day)
    return (await connection.scalars(query)).first()


async def save_featured_once(connection: Connection, server_id: int, day: date, daily: str) -> str:
    """Store the day's featured daily unless it has one, and return whichever is stored."""
    await put_once(connection, featured_dailies, server_id=server_id, day=day, daily=daily)
    return await load_featured(connection, server_id, day) or daily

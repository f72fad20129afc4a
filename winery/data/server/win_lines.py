"""Which post tells a server of a player's wins on a day."""

from datetime import date, datetime
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import members, servers, win_lines


class WinLine(NamedTuple):
    player_id: int
    server_id: int
    day: date
    won_at: datetime
    """The time of their latest win."""
    post_id: int | None


async def servers_to_tell(connection: Connection, player_id: int, seen_since: date) -> list[int]:
    """Return the servers that want word of wins, and where the player has been since that day."""
    query = sa.select(servers.c.id).join(members, members.c.server_id == servers.c.id)
    query = query.where(members.c.player_id == player_id, members.c.seen_on >= seen_since)
    query = query.where(servers.c.channel_id.is_not(None), servers.c.tells_wins, ~servers.c.refused)
    return list(await connection.scalars(query))


async def note_win(
    connection: Connection, player_id: int, server_id: int, day: date, now: datetime
) -> None:
    line = {"player_id": player_id, "server_id": server_id, "day": day, "won_at": now}
    await put(connection, win_lines, line)


async def load_line(connection: Connection, **key: object) -> WinLine | None:
    row = (await connection.execute(sa.select(win_lines).filter_by(**key))).first()
    return WinLine(*row) if row else None


async def win_posts_of(connection: Connection, player_id: int) -> list[int]:
    return await _post_ids(connection, win_lines.c.player_id == player_id)


async def win_posts_around(connection: Connection, player_id: int, day: date) -> list[int]:
    """Return everyone's lines of that day in the player's servers, as each says who is best."""
    theirs = sa.select(members.c.server_id).filter_by(player_id=player_id)
    return await _post_ids(connection, win_lines.c.day == day, win_lines.c.server_id.in_(theirs))


async def _post_ids(connection: Connection, *conditions: sa.ColumnElement[bool]) -> list[int]:
    query = sa.select(win_lines.c.post_id).where(*conditions).order_by(win_lines.c.post_id)
    return list(filter(None, await connection.scalars(query)))


async def give_post(connection: Connection, post_id: int, **key: object) -> bool:
    """Give a line its post, and return False if it has one already or is gone."""
    update = win_lines.update().filter_by(**key, post_id=None).values(post_id=post_id)
    return (await connection.execute(update)).rowcount == 1


async def forget_lines(connection: Connection, before: date) -> None:
    await connection.execute(win_lines.delete().where(win_lines.c.day < before))

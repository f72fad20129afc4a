"""What each announcement of champions says, so that it can be redrawn without someone."""

from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection
from winery.data.tables import announced, announcements, members

PODIUM = 0
"""Used in place of a division's number."""


class Announcement(NamedTuple):
    server_id: int
    period: str
    first_day: date


class Mention(NamedTuple):
    player_id: int
    division: int
    rank: int
    score: int
    is_winner: bool
    moves_up: bool = False


async def save_announcement(
    connection: Connection, post_id: int, subject: Announcement, mentions: list[Mention]
) -> bool:
    """False if it left out someone who has erased their data."""
    await connection.execute(announcements.insert(), {"post_id": post_id, **subject._asdict()})
    rows = [{"post_id": post_id, **one._asdict()} for one in mentions]
    await connection.execute(announced.insert(), rows)
    present = sa.select(members.c.player_id).filter_by(server_id=subject.server_id)
    erased = announced.delete().filter_by(post_id=post_id)
    gone = await connection.execute(erased.where(announced.c.player_id.not_in(present)))
    return not gone.rowcount


async def load_announcement(
    connection: Connection, post_id: int
) -> tuple[Announcement, dict[Mention, str]]:
    """With each player's name, by division and then rank."""
    about = sa.select(*announcements.c[Announcement._fields]).filter_by(post_id=post_id)
    subject = Announcement(*(await connection.execute(about)).one())
    query = sa.select(*announced.c[Mention._fields], members.c.name).where(
        announced.c.post_id == post_id,
        members.c.player_id == announced.c.player_id,
        members.c.server_id == subject.server_id,
    )
    rows = await connection.execute(query.order_by(*announced.c["division", "rank", "player_id"]))
    return subject, {Mention(*mention): name for *mention, name in rows}

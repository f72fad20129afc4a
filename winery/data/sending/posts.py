"""Public messages that follow a race, a co-op game or a challenge, and whether they are behind."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.storage.sqlite_driver import QUICK
from winery.data.tables import Instant, day_posts, members, posts


@dataclass(frozen=True)
class Post:
    id: int
    """The id of its race, co-op game or challenge."""
    mode: str
    channel_id: int | None
    message_id: int | None
    bot_can_edit: bool
    token: str | None = field(repr=False)
    token_ends_at: datetime | None
    revision: int
    shown: int
    due_at: datetime | None
    copy_of: int | None = None
    """For one player's private copy, the id of the public post."""


async def insert_post(connection: Connection, post_id: int, mode: str) -> None:
    values = {"id": post_id, "mode": mode, "bot_can_edit": False, "revision": 0, "shown": 0}
    await connection.execute(posts.insert().values(values))


_BY_ID = sa.select(posts).prefix_with(QUICK).where(posts.c.id == sa.bindparam("post"))
_BEHIND = (
    posts.update()
    .prefix_with(QUICK)
    .where(posts.c.id == sa.bindparam("post"))
    .values(due_at=sa.func.coalesce(posts.c.due_at, sa.bindparam("due", type_=Instant)))
)


def _unless_due_already(due: datetime) -> sa.ColumnElement[datetime]:
    return sa.func.coalesce(posts.c.due_at, sa.literal(due, Instant))


async def load_post(connection: Connection, post_id: int) -> Post | None:
    row = (await connection.execute(_BY_ID, {"post": post_id})).first()
    return Post(**row._asdict()) if row else None


async def mark_behind(connection: Connection, post_id: int, revision: int, due: datetime) -> None:
    """An edit already due is not put off, so a stream of changes becomes a steady few edits."""
    await connection.execute(_BEHIND, {"post": post_id, "revision": revision, "due": due})


async def mark_shown(
    connection: Connection,
    post_id: int,
    message_id: int,
    shown: int,
    retry: datetime,
    **changes: object,
) -> None:
    """Note which revision the post shows, provided that it is still this message.

    A slow edit can land after a newer one. The post is then out of date, and falls due at `retry`.
    """
    due_at = sa.case((posts.c.revision > shown, _unless_due_already(retry)))
    update = posts.update().filter_by(id=post_id, message_id=message_id)
    await connection.execute(update.values(shown=shown, due_at=due_at, **changes))


async def update_post(connection: Connection, post_id: int, **changes: object) -> None:
    await connection.execute(posts.update().filter_by(id=post_id).values(changes))


async def close_way(connection: Connection, post: Post, **changes: object) -> None:
    """Forget a way of editing that failed, unless the post has since become another message."""
    update = posts.update().filter_by(id=post.id, message_id=post.message_id)
    await connection.execute(update.values(changes))


async def posts_due(connection: Connection, now: datetime, limit: int) -> list[int]:
    query = sa.select(posts.c.id).where(posts.c.due_at <= now).order_by(posts.c.due_at).limit(limit)
    return list(await connection.scalars(query))


async def claim_post(
    connection: Connection, post_id: int, now: datetime, until: datetime
) -> Post | None:
    """For one process only. If that one dies, the post falls due again at `until`."""
    claim = posts.update().where(posts.c.id == post_id, posts.c.due_at <= now).values(due_at=until)
    row = (await connection.execute(claim.returning(posts))).first()
    return Post(**row._asdict()) if row else None


async def forget_tokens(connection: Connection, now: datetime) -> None:
    await connection.execute(
        posts.delete().where(posts.c.copy_of.is_not(None), posts.c.token_ends_at < now)
    )
    expired = posts.update().where(posts.c.token_ends_at < now)
    await connection.execute(expired.values(token=None, token_ends_at=None))


async def add_day_post(
    connection: Connection, server_id: int, day: date, post_id: int, mode: str
) -> None:
    await insert_post(connection, post_id, mode)
    await put(connection, day_posts, {"server_id": server_id, "day": day, "post_id": post_id})


async def has_day_post(connection: Connection, server_id: int, day: date) -> bool:
    query = sa.select(day_posts.c.post_id).filter_by(server_id=server_id, day=day)
    return await connection.scalar(query) is not None


async def day_post_subject(connection: Connection, post_id: int) -> tuple[int, date] | None:
    """Its server and its day."""
    query = sa.select(day_posts.c.server_id, day_posts.c.day).filter_by(post_id=post_id)
    row = (await connection.execute(query)).first()
    return (row.server_id, row.day) if row else None


async def mark_day_posts_behind(
    connection: Connection, player_id: int, days: tuple[date, date], due: datetime
) -> None:
    """Those of these days, in every server of the player's."""
    theirs = sa.select(day_posts.c.post_id).join(
        members, members.c.server_id == day_posts.c.server_id
    )
    theirs = theirs.where(members.c.player_id == player_id, day_posts.c.day.between(*days))
    await raise_revision(connection, theirs, due)


async def save_post(connection: Connection, post: Post) -> None:
    await put(connection, posts, vars(post))


async def forget_posts(connection: Connection, modes: list[str], before_id: int) -> None:
    await connection.execute(posts.delete().where(posts.c.mode.in_(modes), posts.c.id < before_id))
    await connection.execute(day_posts.delete().where(day_posts.c.post_id < before_id))


async def raise_revision(
    connection: Connection, post_ids: list[int] | sa.Select[Any], due: datetime
) -> None:
    """For posts that count their own changes. It locks them until the transaction ends."""
    due_at = _unless_due_already(due)
    update = posts.update().where(posts.c.id.in_(post_ids))
    await connection.execute(update.values(revision=posts.c.revision + 1, due_at=due_at))


async def mark_due(connection: Connection, post_ids: list[int], due: datetime) -> None:
    await connection.execute(posts.update().where(posts.c.id.in_(post_ids)).values(due_at=due))


async def mark_copies_due(connection: Connection, post_id: int, now: datetime) -> None:
    editable = posts.update().filter_by(copy_of=post_id).where(posts.c.token_ends_at > now)
    await connection.execute(editable.values(due_at=now))

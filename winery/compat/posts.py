"""The queries on posts as they were released, when a post held the time of its own next edit."""

import json
from dataclasses import astuple, dataclass, field
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from winery.data import tables
from winery.data.sending import posts
from winery.data.storage.database import Connection
from winery.play.sending.outbox import enqueue
from winery.play.sending.posts import EditPost


@dataclass(frozen=True)
class Post:
    id: int
    mode: str
    channel_id: int | None
    message_id: int | None
    bot_can_edit: bool
    token: str | None = field(repr=False)
    token_ends_at: datetime | None
    revision: int
    shown: int
    due_at: datetime | None


def _edit_of(post_id: int) -> dict[str, str]:
    return {"kind": EditPost.kind, "subject": EditPost(post_id).subject}


async def load_post(connection: Connection, post_id: int) -> Post | None:
    if (post := await posts.load_post(connection, post_id)) is None:
        return None
    due_at = await connection.scalar(
        sa.select(tables.outbox.c.due_at).filter_by(**_edit_of(post_id))
    )
    return Post(*astuple(post)[:9], due_at=due_at)  # type: ignore[misc]


async def update_post(connection: Connection, post_id: int, **changes: Any) -> None:
    if "due_at" in changes:
        await connection.execute(tables.outbox.delete().filter_by(**_edit_of(post_id)))
        if due_at := changes.pop("due_at"):
            await enqueue(connection, EditPost(post_id), due_at)
    if changes:
        await posts.update_post(connection, post_id, **changes)


async def mark_behind(connection: Connection, post_id: int, revision: int, due: datetime) -> None:
    await posts.update_post(connection, post_id, revision=revision)
    await enqueue(connection, EditPost(post_id), due)


async def mark_shown(
    connection: Connection,
    post_id: int,
    message_id: int,
    shown: int,
    retry: datetime,
    **changes: object,
) -> None:
    post = await load_post(connection, post_id)
    if post and post.message_id == message_id:
        due_at = (post.due_at or retry) if post.revision > shown else None
        await update_post(connection, post_id, shown=shown, due_at=due_at, **changes)


async def close_way(connection: Connection, post: Post, **changes: object) -> None:
    same = posts.Post(post.id, post.mode, message_id=post.message_id)
    await posts.update_if_same_message(connection, same, **changes)


async def posts_due(connection: Connection, now: datetime, limit: int) -> list[int]:
    rows = tables.outbox.c
    query = sa.select(rows.subject).where(rows.kind == EditPost.kind, rows.due_at <= now)
    subjects = await connection.scalars(query.order_by(rows.due_at).limit(limit))
    return [json.loads(subject)["post_id"] for subject in subjects]


async def claim_post(
    connection: Connection, post_id: int, now: datetime, until: datetime
) -> Post | None:
    due = tables.outbox.update().filter_by(**_edit_of(post_id)).where(tables.outbox.c.due_at <= now)
    claimed = (await connection.execute(due.values(due_at=until))).rowcount
    return await load_post(connection, post_id) if claimed else None

"""Messages that the bot keeps up to date, and the revision that each shows."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.storage.sqlite_driver import RUN_INLINE
from winery.data.tables import announced, day_posts, members, posts, puzzle_results, results


@dataclass(frozen=True)
class Post:
    id: int
    """The id of its race, game, challenge or day. A private copy of a post has its message's."""
    kind: str
    """Which function draws it: a mode's name, or one of the kinds in `winery.play.posts`."""
    channel_id: int | None = None
    message_id: int | None = None
    bot_can_edit: bool = False
    token: str | None = field(default=None, repr=False)
    token_ends_at: datetime | None = None
    is_follow_up: bool = False
    """Whether the message is a follow-up to the token's interaction, and not its response."""
    revision: int = 0
    shown: int = 0
    copy_of: int | None = None
    """For a private message, the public post whose major changes redraw it."""
    language: str | None = None
    """The language that its message was last shown in, which edits keep. None is English."""

    def has_live_token(self, now: datetime) -> bool:
        return bool(self.token and self.token_ends_at and now < self.token_ends_at)


_BY_ID = sa.select(posts).prefix_with(RUN_INLINE).where(posts.c.id == sa.bindparam("post"))
_UPDATE = posts.update().prefix_with(RUN_INLINE).where(posts.c.id == sa.bindparam("post"))


async def insert_post(connection: Connection, post_id: int, kind: str) -> None:
    await connection.execute(posts.insert(), vars(Post(post_id, kind)))


async def load_post(connection: Connection, post_id: int, *, lock: bool = False) -> Post | None:
    query = _BY_ID.with_for_update() if lock else _BY_ID
    row = (await connection.execute(query, {"post": post_id})).first()
    return Post(**row._asdict()) if row else None


async def save_post(connection: Connection, post: Post) -> None:
    await put(connection, posts, vars(post))


async def update_post(connection: Connection, post_id: int, **changes: object) -> None:
    await connection.execute(_UPDATE, {"post": post_id, **changes})


async def update_if_in_message(
    connection: Connection, post_id: int, message_id: int | None, **changes: object
) -> None:
    """Update a post unless it has moved to another message. None means that it has none yet."""
    update = posts.update().filter_by(id=post_id, message_id=message_id)
    await connection.execute(update.values(changes))


async def delete_post(connection: Connection, post_id: int, kind: str, message_id: int) -> None:
    await connection.execute(posts.delete().filter_by(id=post_id, kind=kind, message_id=message_id))


async def raise_revision(connection: Connection, post_ids: list[int]) -> None:
    """Count a change to each post, and lock it until the transaction ends."""
    update = posts.update().where(posts.c.id.in_(post_ids))
    await connection.execute(update.values(revision=posts.c.revision + 1))


async def editable_copies(connection: Connection, post_id: int, now: datetime) -> list[int]:
    query = sa.select(posts.c.id).filter_by(copy_of=post_id).where(posts.c.token_ends_at > now)
    return list(await connection.scalars(query))


async def forget_tokens(connection: Connection, now: datetime) -> None:
    expired = posts.c.token_ends_at < now
    await connection.execute(posts.delete().where(posts.c.copy_of.is_not(None), expired))
    await connection.execute(posts.update().where(expired).values(token=None, token_ends_at=None))


async def forget_posts(connection: Connection, kinds: list[str], before_id: int) -> None:
    """Delete old posts, but not a server's latest: it may be today's, and the clock wrong."""
    latest = sa.select(sa.func.max(day_posts.c.post_id)).group_by(day_posts.c.server_id)
    for id_, rows in (
        (posts.c.id, posts.delete().where(posts.c.kind.in_(kinds))),
        (day_posts.c.post_id, day_posts.delete()),
    ):
        await connection.execute(rows.where(id_ < before_id, id_.not_in(latest.correlate(None))))


async def add_day_post(connection: Connection, server_id: int, day: date, post_id: int) -> None:
    await put(connection, day_posts, {"server_id": server_id, "day": day, "post_id": post_id})


async def has_day_post(connection: Connection, server_id: int, day: date) -> bool:
    query = sa.select(day_posts.c.post_id).filter_by(server_id=server_id, day=day)
    return await connection.scalar(query) is not None


async def latest_day_post(connection: Connection, server_id: int) -> list[int]:
    """Return the id of the server's latest post in a list, which is empty if it has had none."""
    query = sa.select(day_posts.c.post_id).filter_by(server_id=server_id)
    return list(await connection.scalars(query.order_by(day_posts.c.day.desc()).limit(1)))


async def day_post_subject(connection: Connection, post_id: int) -> tuple[int, date] | None:
    """Return the server and the day that a post is for."""
    query = sa.select(day_posts.c.server_id, day_posts.c.day).filter_by(post_id=post_id)
    row = (await connection.execute(query)).first()
    return (row.server_id, row.day) if row else None


async def day_posts_of(
    connection: Connection, player_id: int, first: date, last: date
) -> list[int]:
    """Return the ids of the posts for these days, in all of the player's servers."""
    query = sa.select(day_posts.c.post_id).order_by(day_posts.c.post_id)
    query = query.join(members, members.c.server_id == day_posts.c.server_id)
    query = query.where(members.c.player_id == player_id, day_posts.c.day.between(first, last))
    return list(await connection.scalars(query))


async def server_posts_naming(connection: Connection, player_id: int) -> list[int]:
    """Return the ids of the player's announcements, and the posts of days played and days after."""
    played = (
        sa.select(one.c.day).filter_by(player_id=player_id) for one in (results, puzzle_results)
    )
    days = set(await connection.scalars(sa.union(*played)))
    query = sa.select(day_posts.c.post_id, day_posts.c.day)
    query = query.join(members, members.c.server_id == day_posts.c.server_id)
    rows = await connection.execute(query.where(members.c.player_id == player_id))
    named = await connection.scalars(sa.select(announced.c.post_id).filter_by(player_id=player_id))
    return sorted({*named, *(id_ for id_, day in rows if {day, day - timedelta(1)} & days)})

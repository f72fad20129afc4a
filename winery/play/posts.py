"""A post: the one public message that follows a race, a co-op game, a challenge, a day or a win.

A change to its subject raises the post's revision and enqueues an edit. Whoever then shows the
subject in that message records the revision shown. If that is behind, another edit is enqueued.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from winery.data import outbox, posts
from winery.data.game.entrants import posts_naming
from winery.data.posts import Post
from winery.data.server.win_lines import win_posts_around, win_posts_of
from winery.data.storage.database import Connection, NotSaved
from winery.play.calendar.days import DAY
from winery.play.outbox import LEASE, Priority, Send, enqueue
from winery.play.runtime.services import Services
from winery.words import current_language

EDIT_DELAY = timedelta(seconds=2)
"""How long changes gather before one edit shows them all, well inside Discord's rate limits."""
DAY_EDIT_DELAY = timedelta(seconds=10)
"""The delay for a day's post, which lives for hours, as Discord limits edits to old messages."""
TOKEN_LIFE = timedelta(minutes=14)
TODAY, WIN, CHAMPIONS, BOARD = "today", "win", "champions", "board"
"""The kinds of post that are not named for a mode. The last is a player's own board."""


@dataclass(frozen=True)
class EditPost(Send):
    kind = "edit post"
    priority = Priority.URGENT
    post_id: int


@dataclass(frozen=True)
class SeenMessage:
    """A message that the bot has just sent or edited, or that a player has just pressed."""

    channel_id: int | None
    id: int
    private: bool = False
    bot_is_present: bool = True
    token: str | None = field(default=None, repr=False)
    """An interaction's token that can edit it."""
    language: str = field(default_factory=current_language)
    is_follow_up: bool = False

    def as_columns(self, now: datetime) -> dict[str, Any]:
        return {
            "channel_id": self.channel_id,
            "message_id": self.id,
            "bot_can_edit": self.bot_is_present and not self.private,
            "language": self.language,
            "token": self.token,
            "is_follow_up": self.is_follow_up,
            "token_ends_at": now + TOKEN_LIFE if self.token else None,
        }


async def changed(connection: Connection, post_id: int, revision: int, now: datetime) -> None:
    """Set a post's revision and enqueue an edit, which further changes soon after will share."""
    await posts.update_post(connection, post_id, revision=revision)
    await enqueue(connection, EditPost(post_id), now + EDIT_DELAY)


async def redraw(connection: Connection, post_ids: Iterable[int], now: datetime) -> None:
    """Enqueue an edit of each post at once, whether or not its revision has changed."""
    for post_id in sorted(post_ids):
        await enqueue(connection, EditPost(post_id), now)


async def redraw_copies(connection: Connection, post_id: int, now: datetime) -> None:
    """Redraw a post's private copies. There may be a hundred, so this is for a start or an end."""
    await redraw(connection, await posts.editable_copies(connection, post_id, now), now)


async def redraw_without(connection: Connection, player_id: int, now: datetime) -> None:
    """Redraw every post that may name a player whose rows are about to be erased."""
    servers_posts = await posts.server_posts_naming(connection, player_id)
    servers_posts += await win_posts_of(connection, player_id)
    await posts.raise_revision(connection, servers_posts)
    for post_id in {*servers_posts, *await posts_naming(connection, player_id)}:
        await enqueue(connection, EditPost(post_id), now, Priority.LOW)


async def day_changed(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """Edit the posts that show a player's result: that day's, the next, and word of wins."""
    post_ids = await posts.day_posts_of(connection, player_id, day, day + DAY)
    post_ids += await win_posts_around(connection, player_id, day)
    await _edit_day_posts(connection, post_ids, now)


async def server_changed(connection: Connection, server_id: int, now: datetime) -> None:
    """Edit the server's latest day's post."""
    await _edit_day_posts(connection, await posts.latest_day_post(connection, server_id), now)


async def _edit_day_posts(connection: Connection, post_ids: list[int], now: datetime) -> None:
    if post_ids:
        await posts.raise_revision(connection, post_ids)
    for post_id in post_ids:
        await enqueue(connection, EditPost(post_id), now + DAY_EDIT_DELAY, Priority.NORMAL)


async def find_post(services: Services, post_id: int) -> Post | None:
    async with services.database.read() as connection:
        return await posts.load_post(connection, post_id)


async def expect_message(services: Services, post_id: int, **where: object) -> None:
    """Save the channel or token of a post's first message before it is sent, to find it later."""
    async with services.database.write() as connection:
        await posts.update_if_in_message(connection, post_id, None, **where)


async def record_shown(
    services: Services,
    post_id: int,
    revision: int | None,
    message: SeenMessage,
    *,
    is_new: bool,
    then: Send | None = None,
) -> Post | None:
    """Record that a message shows a post's subject, and return the post that it replaces, if any.

    The newest public message is the post. `revision` is None if what it shows is not known.
    `then` is a send that must follow the message, such as its ping, and is enqueued with this.
    """
    now = services.now()
    async with services.database.write() as connection:
        if (post := await posts.load_post(connection, post_id, lock=True)) is None:
            return None
        if then:
            await enqueue(connection, then, now)
        columns, is_same = message.as_columns(now), message.id == post.message_id
        if is_same:
            del columns["bot_can_edit"]  # Discord may have refused that.
        elif message.private and (post.message_id or not is_new):
            return None  # The others cannot see it, so they must keep the message that they have.
        elif message.id < (post.message_id or 0):
            return None
        edit = EditPost(post_id)
        if message.token and not post.has_live_token(now):
            # A token has its own limits, so the back-off ends once any try under way has finished.
            await outbox.bring_forward(connection, edit.kind, edit.subject, now + LEASE)
        if revision is None and is_same:
            await posts.update_post(connection, post_id, **columns)
            return None
        await posts.update_post(connection, post_id, shown=revision or 0, **columns)
        if revision is None or revision < post.revision:
            await enqueue(connection, edit, now + EDIT_DELAY)
        else:
            await outbox.cancel_untried(connection, edit.kind, edit.subject)
        return post if post.message_id and not is_same else None


async def record_edit(services: Services, post: Post, revision: int) -> None:
    """Record what an edit showed, and enqueue another if that is old, as when it landed late."""
    async with services.database.write() as connection:
        await posts.update_if_in_message(connection, post.id, post.message_id, shown=revision)
        stored = await posts.load_post(connection, post.id)
        if stored and revision < stored.revision:
            delay = DAY_EDIT_DELAY if post.kind == TODAY else EDIT_DELAY
            await enqueue(connection, EditPost(post.id), services.now() + delay)


async def record_copy(services: Services, post_id: int, message: SeenMessage) -> None:
    """Remember a private copy of a post, for `redraw_copies` to edit while its token lasts."""
    async with services.database.write() as connection:
        if original := await posts.load_post(connection, post_id):
            columns = message.as_columns(services.now())
            copy = Post(message.id, original.kind, copy_of=post_id, **columns)
            await posts.save_post(connection, copy)


async def record_board(
    services: Services, game_id: int, message: SeenMessage, redrawn_with: tuple[int, int] | None
) -> Post | None:
    """Remember the newest message that has a player's board, and return the one before it.

    `redrawn_with` is a post, and its revision as this board shows it. The board is then redrawn
    with that post's copies.
    """
    original_id, revision = redrawn_with or (None, 0)
    board = Post(game_id, BOARD, copy_of=original_id, **message.as_columns(services.now()))
    with suppress(NotSaved):  # On a full disk, an old board is only left in view.
        async with services.database.write() as connection:
            earlier = await posts.load_post(connection, game_id)
            await posts.save_post(connection, board)
            original = original_id and await posts.load_post(connection, original_id)
            if original and original.revision > revision:
                await redraw(connection, [game_id], services.now())
        return earlier if earlier and earlier.message_id != message.id else None
    return None


async def forget_board(services: Services, game_id: int, message_id: int) -> None:
    """Stop editing a message as this game's board, because it now shows something else."""
    async with services.database.write() as connection:
        await posts.delete_post(connection, game_id, BOARD, message_id)


async def stop_editing(services: Services, post: Post, *, by_token: bool) -> None:
    """Give up a way to edit that Discord has refused, as it bans an address that keeps trying."""
    change = {"token": None} if by_token else {"bot_can_edit": False}
    async with services.database.write() as connection:
        await posts.update_if_in_message(connection, post.id, post.message_id, **change)

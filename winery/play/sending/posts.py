"""A post: the one public message that follows a race, a co-op game, a challenge or a day.

A change makes it *due* a moment later. One process then *claims* it and tries to edit it. After
that it is up to date, or due again, or cannot be edited; the last waits for someone to press it.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import Enum, auto

from winery.data.sending import posts
from winery.data.sending.posts import Post
from winery.data.storage.database import Connection, NotSaved
from winery.play.modes import all_modes
from winery.play.runtime.club import Club

PACE = timedelta(seconds=2)
"""How long changes gather before one edit shows them all, well inside Discord's rate limits."""
RETRY = timedelta(seconds=15)
TOKEN_LIFE = timedelta(minutes=14)
TODAY_PACE = timedelta(seconds=10)
"""Slower, since a day's post lives for many hours and Discord limits edits to old messages."""
TODAY, BOARD = "today", "board"
"""The kinds of post that are not named for a mode: a server's day, and a player's own board."""


class Way(Enum):
    """The ways to edit a post, in the order to try them."""

    TOKEN = auto()
    AS_THE_BOT = auto()


class Outcome(Enum):
    EDITED = auto()
    TRY_LATER = auto()
    NO_WAY = auto()


@dataclass(frozen=True)
class Showing:
    """A message that has just shown a post's subject, in answer to a player."""

    post_id: int
    revision: int
    channel_id: int | None
    message_id: int
    is_new: bool
    private: bool
    bot_is_present: bool
    token: str | None = field(repr=False)
    """One that can edit this message."""


async def changed(connection: Connection, post_id: int, revision: int, now: datetime) -> None:
    await posts.mark_behind(connection, post_id, revision, now + PACE)


async def day_changed(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """A result for a day shows in that day's post, and in the next as yesterday's."""
    await posts.mark_day_posts_behind(
        connection, player_id, (day, day + timedelta(1)), now + TODAY_PACE
    )


async def copy_shown(club: Club, showing: Showing) -> None:
    """A private copy of a post follows its main events, for as long as its token lasts."""
    async with club.database.write() as connection:
        if original := await posts.load_post(connection, showing.post_id):
            copy = replace(
                _as_post(club, showing),
                id=showing.message_id,
                mode=original.mode,
                copy_of=original.id,
            )
            await posts.save_post(connection, copy)


async def board_shown(club: Club, showing: Showing) -> Post | None:
    """Remember the newest message that has a player's board. Gives the one before it."""
    post = _as_post(club, showing)
    with suppress(NotSaved):  # On a full disk the channel is only less tidy.
        async with club.database.write() as connection:
            earlier = await posts.load_post(connection, post.id)
            await posts.save_post(connection, post)
        return earlier
    return None


async def shown(club: Club, showing: Showing) -> Post | None:
    """A new message becomes the post. Gives the post as it was, if that message is now replaced."""
    now, post_id = club.now(), showing.post_id
    token = {"token": showing.token, "token_ends_at": now + TOKEN_LIFE} if showing.token else {}
    async with club.database.write() as connection:
        earlier = await posts.load_post(connection, post_id)
        replaced = earlier if showing.is_new and earlier and earlier.message_id else None
        # The bot may have stopped between sending a message and noting it here.
        unnoted = earlier and not earlier.message_id and not showing.private
        if replaced and showing.private:
            return None  # Discord forced it private, so the others must keep the message they have.
        if showing.is_new or unnoted:
            await posts.update_post(
                connection,
                post_id,
                channel_id=showing.channel_id,
                message_id=showing.message_id,
                bot_can_edit=showing.bot_is_present and not showing.private,
                token=None,
            )
        await posts.mark_shown(
            connection, post_id, showing.message_id, showing.revision, now + PACE, **token
        )
    return replaced


async def claim_due(club: Club, limit: int) -> list[Post]:
    """For this process to edit. If it dies first, they fall due again."""

    async def claim(post_id: int) -> Post | None:
        async with club.database.write() as connection:
            return await posts.claim_post(connection, post_id, club.now(), club.now() + RETRY)

    for mode in all_modes():
        await mode.wake(club)
    async with club.database.read() as connection:
        due = await posts.posts_due(connection, club.now(), limit)
    return [post for post in await asyncio.gather(*map(claim, due)) if post]


def ways_to_edit(post: Post, now: datetime) -> list[Way]:
    open_ways = {
        Way.TOKEN: post.token and post.token_ends_at and now < post.token_ends_at,
        Way.AS_THE_BOT: post.bot_can_edit and post.channel_id and post.message_id,
    }
    return [way for way, is_open in open_ways.items() if is_open]


async def close(club: Club, post: Post, way: Way) -> None:
    """Discord bans an address that keeps making requests it has refused."""
    change = {"token": None} if way is Way.TOKEN else {"bot_can_edit": False}
    async with club.database.write() as connection:
        await posts.close_way(connection, post, **change)


async def settle(club: Club, post: Post, revision: int, outcome: Outcome) -> None:
    """Note how an edit went. One that seemed to fail may have landed over a newer one."""
    now = club.now()
    async with club.database.write() as connection:
        again = now + RETRY if outcome is Outcome.TRY_LATER else None
        await posts.update_post(connection, post.id, due_at=again)
        if outcome is Outcome.EDITED:
            await posts.mark_shown(connection, post.id, post.message_id or 0, revision, now + PACE)


def _as_post(club: Club, showing: Showing) -> Post:
    return Post(
        showing.post_id,
        BOARD,
        showing.channel_id,
        showing.message_id,
        bot_can_edit=showing.bot_is_present and not showing.private,
        token=showing.token,
        token_ends_at=club.now() + TOKEN_LIFE,
        revision=0,
        shown=0,
        due_at=None,
    )

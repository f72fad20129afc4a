"""Editing a public message unprompted: by an interaction's token while one lasts, else as the bot.

Where neither will do, the message stays as it is until someone presses it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord

from winery.bot.core.request import Request
from winery.bot.core.router import POSTS
from winery.bot.display.screen import Message, Screen, Where, build
from winery.bot.sending import discord_internals, failures
from winery.data.sending.posts import Post
from winery.play.runtime.club import Club
from winery.play.sending import posts
from winery.play.sending.posts import Outcome, Showing, Way

log = logging.getLogger(__name__)

_Sent = TypeVar("_Sent")
_AT_ONCE = 25
"""Half of Discord's limit of requests a second."""
_MOST_EDITS = 200
_FOLLOW_UP = "/follow-up"
"""Ends a stored token whose message was not its interaction's first answer."""

Edits = dict[int, asyncio.Task[None]]
"""Those under way in this process, by post."""


async def note_shown(
    request: Request, screen: Screen, message: discord.Message, *, new: bool, original: bool
) -> None:
    """`original` says whether the message is this interaction's `@original`."""
    interaction, club = request.interaction, request.club
    showing = Showing(
        *(screen.follows or (screen.board_of or 0, 0)),
        interaction.channel_id,
        message.id,
        is_new=new,
        private=message.flags.ephemeral,
        bot_is_present=request.bot_is_present,
        token=interaction.token if original else f"{interaction.token}{_FOLLOW_UP}",
    )
    if screen.follows and screen.where is Where.PRIVATE:
        await posts.copy_shown(club, showing)
        return
    replaced = await (posts.shown if screen.follows else posts.board_shown)(club, showing)
    if replaced and (screen.follows or screen.retires):
        await _edit(interaction.client, club, replaced, Screen(["-# ⬇️ This board has moved down."]))


async def announce(
    client: discord.Client, channel_id: int, screen: Screen, nonce: str, ping: int | None = None
) -> discord.Message:
    """Post unprompted, pinging one role at most.

    If an attempt that seemed to fail did arrive, the nonce makes Discord drop the retry.
    """
    channel = client.get_partial_messageable(channel_id)
    mentions = discord.AllowedMentions(roles=[discord.Object(ping)] if ping else False)

    async def send(message: Message) -> discord.Message:
        return await channel.send(
            view=message.view, files=message.files, nonce=nonce, allowed_mentions=mentions
        )

    return await _with_fallback(send, screen)


async def update_posts(client: discord.Client, club: Club, edits: Edits) -> None:
    """Start the edits that are due, and wait for none: Discord may hold one up for an hour.

    They have no timeout either. If a request is cancelled while it waits out a global rate limit,
    discord.py never sends another.
    """
    for post in await posts.claim_due(club, _AT_ONCE):
        if post.id not in edits and len(edits) < _MOST_EDITS:
            edits[post.id] = asyncio.create_task(_update(client, club, post, edits))


async def _update(client: discord.Client, club: Club, post: Post, edits: Edits) -> None:
    try:
        screen = await POSTS[post.mode](club, post.copy_of or post.id)
        if screen is None or screen.follows is None:
            await posts.settle(club, post, 0, Outcome.NO_WAY)
            return
        outcome = await _edit(client, club, post, screen)
        await posts.settle(club, post, screen.follows.revision, outcome)
    except Exception:
        log.exception("A post could not be brought up to date")
    finally:
        del edits[post.id]


async def _edit(client: discord.Client, club: Club, post: Post, screen: Screen) -> Outcome:
    channel = client.get_partial_messageable(post.channel_id or 0)
    editors: dict[Way, Callable[..., Awaitable[object]]] = {
        Way.TOKEN: _by_token(client, post),
        Way.AS_THE_BOT: channel.get_partial_message(post.message_id or 0).edit,
    }
    for way in posts.ways_to_edit(post, club.now()):
        try:
            await _send(editors[way], screen)
        except failures.UNDELIVERED as error:
            log.warning("A post could not be edited: %s", str(error) or repr(error))
            if failures.is_passing(error):
                return Outcome.TRY_LATER
            if failures.code(error) != failures.THREAD_ARCHIVED:  # Any message reopens it.
                await posts.close(club, post, way)
        else:
            return Outcome.EDITED
    return Outcome.NO_WAY


def _by_token(client: discord.Client, post: Post) -> Callable[..., Awaitable[object]]:
    token, is_follow_up, _ = (post.token or "").partition(_FOLLOW_UP)
    if not is_follow_up:
        return partial(discord_internals.edit_original, client, token)
    webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
    return partial(webhook.edit_message, post.message_id or 0)


async def _send(edit: Callable[..., Awaitable[object]], screen: Screen) -> None:
    async def send(message: Message) -> None:
        # Editing as the bot ignores the client's own setting for mentions.
        nobody = discord.AllowedMentions.none()
        await edit(view=message.view, attachments=message.files, allowed_mentions=nobody)

    await _with_fallback(send, screen)


async def _with_fallback(send: Callable[[Message], Awaitable[_Sent]], screen: Screen) -> _Sent:
    message = await build(screen, attach=True)
    try:
        return await send(message)
    except discord.HTTPException as error:
        if not (message.files and failures.refuses_contents(error)):
            raise
        return await send(await build(screen, attach=False))

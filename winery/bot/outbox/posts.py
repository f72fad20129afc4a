"""Editing a post: by an interaction's token while one lasts, and otherwise as the bot.

If Discord refuses both, the message stays as it is until someone presses it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

import discord

from winery.bot.display.screen import Message, Screen
from winery.bot.outbox import discord_internals, failures
from winery.bot.outbox.failures import with_text_fallback
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.posts import Post
from winery.play import posts
from winery.play.posts import EditPost
from winery.play.runtime.services import Services
from winery.words import language_for, say, speaking, tr

log = logging.getLogger(__name__)

_LONGEST_TOKEN_EDIT = 40
"""Seconds. With a token, discord.py would wait out a rate limit of any length."""
_MOVED = tr("This board has moved down.")

PostDrawer = Callable[[Services, int], Awaitable[Screen | None]]
_DRAWERS: dict[str, PostDrawer] = {}


def draws_post(kind: str) -> Callable[[PostDrawer], PostDrawer]:
    """Declare the function that draws a post of this kind as it should now look, given its id."""
    return lambda drawer: _DRAWERS.setdefault(kind, drawer)


@delivers(EditPost)
async def bring_up_to_date(delivery: Delivery, send: EditPost) -> None:
    services = delivery.services
    post = await posts.find_post(services, send.post_id)
    if post is None or not _editors(post, services.now()):
        return
    subject_id = post.id if post.kind == posts.BOARD else post.copy_of or post.id
    with speaking(language_for(post.language)):
        screen = await _DRAWERS[post.kind](services, subject_id)
    if screen and await _edit(delivery.client, services, post, screen) and screen.follows:
        await posts.record_edit(services, post, screen.follows.revision)


async def collapse(
    client: discord.Client, services: Services, replaced: Post, line: str = _MOVED
) -> None:
    """Cut a message that has been replaced down to a line. It is not worth a second try."""
    try:
        with speaking(language_for(replaced.language)):
            note = Screen([f"-# ⬇️ {say(line)}"])
        await _edit(client, services, replaced, note)
    except failures.UNDELIVERED as error:
        log.warning("An old board was left in view: %s", str(error) or repr(error))


async def _edit(client: discord.Client, services: Services, post: Post, screen: Screen) -> bool:
    """Edit a post. Returns False if Discord refuses for good, and raises any other failure."""
    for edit in _editors(post, services.now()):
        try:
            await with_text_fallback(partial(edit, client, post), screen)
        except discord.HTTPException as error:
            if failures.is_temporary(error):
                raise
            log.warning("A post could not be edited: %s", error)
            if error.code != failures.THREAD_ARCHIVED:  # Any message reopens it.
                await posts.stop_editing(services, post, by_token=edit is _edit_by_token)
        else:
            return True
    return False


def _editors(post: Post, now: datetime) -> Sequence[Callable[..., Awaitable[None]]]:
    """Return the ways that can edit a post, in the order to try them."""
    as_the_bot = bool(post.bot_can_edit and post.channel_id and post.message_id)
    return [_edit_by_token] * post.has_live_token(now) + [_edit_as_the_bot] * as_the_bot


async def _edit_by_token(client: discord.Client, post: Post, message: Message) -> None:
    token = post.token or ""
    async with asyncio.timeout(_LONGEST_TOKEN_EDIT):
        if post.is_follow_up:
            webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
            await webhook.edit_message(post.message_id or 0, **edit_arguments(message))
        else:
            await discord_internals.edit_original(client, token, **edit_arguments(message))


async def _edit_as_the_bot(client: discord.Client, post: Post, message: Message) -> None:
    """Edit a post with the bot's own token.

    There is no time-out, because discord.py never sends again if a request is cancelled during a
    global rate limit.
    """
    channel = client.get_partial_messageable(post.channel_id or 0)
    await channel.get_partial_message(post.message_id or 0).edit(**edit_arguments(message))


def edit_arguments(message: Message) -> dict[str, Any]:
    nobody = discord.AllowedMentions.none()  # An edit ignores the client's own setting.
    return {"view": message.view, "attachments": message.files, "allowed_mentions": nobody}

"""Editing a public message unprompted: by an interaction's token while one lasts, else as the bot.

Where neither will do, the message stays as it is until someone presses it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial

import discord

from winery.bot import failures, wire
from winery.bot.call import Call
from winery.bot.screen import Follows, Message, Screen, Where, build
from winery.bot.screens.board import board_screen
from winery.bot.screens.challenge import challenge_screen
from winery.bot.screens.race import race_screen
from winery.data.games import Mode
from winery.data.posts import (
    Post,
    claim_post,
    close_way,
    load_post,
    mark_shown,
    posts_due,
    update_post,
)
from winery.play.club import Club
from winery.play.seats import watch
from winery.play.together.challenge import read_challenge
from winery.play.together.lobby import look, wake_races, winning_game
from winery.play.together.posts import PACE

log = logging.getLogger(__name__)

_TOKEN_LIFE = timedelta(minutes=14)
_RETRY = timedelta(seconds=15)
_AT_ONCE = 25
"""Half of Discord's limit of requests a second."""
_MOST_EDITS = 200

Edits = dict[int, asyncio.Task[None]]
"""Those under way in this process, by post."""


async def note_shown(
    call: Call, follows: Follows, message: discord.Message, *, new: bool, original: bool
) -> None:
    """A new message becomes the post. `original` says whether this token's `@original` is it."""
    club, now = call.club, call.club.now()
    token = {"token": call.interaction.token, "token_ends_at": now + _TOKEN_LIFE}
    async with club.database.write() as connection:
        earlier = await load_post(connection, follows.id) if new else None
        if earlier and earlier.message_id and message.flags.ephemeral:
            return  # Discord forced it private, so the others must keep the message they have.
        if new:
            place = {"channel_id": call.interaction.channel_id, "message_id": message.id}
            own = call.bot_is_present and not message.flags.ephemeral
            await update_post(connection, follows.id, bot_can_edit=own, token=None, **place)
        await mark_shown(
            connection,
            follows.id,
            message.id,
            follows.revision,
            now + PACE,
            **(token if original else {}),
        )
    if earlier and earlier.message_id:
        await _edit(
            call.interaction.client, club, earlier, Screen(["-# ⬇️ This board has moved down."])
        )


async def update_posts(client: discord.Client, club: Club, edits: Edits) -> None:
    """Start the edits that are due, and wait for none: Discord may hold one up for an hour.

    Nor is one ever timed out. Cancelled in a global rate limit, discord.py never sends again.
    """
    await wake_races(club)
    async with club.database.read() as connection:
        due = await posts_due(connection, club.now(), _AT_ONCE)
    for post in await asyncio.gather(*(_claim(club, post_id) for post_id in due)):
        if post and post.id not in edits and len(edits) < _MOST_EDITS:
            edits[post.id] = asyncio.create_task(_update(client, club, post, edits))


async def _claim(club: Club, post_id: int) -> Post | None:
    async with club.database.write() as connection:
        return await claim_post(connection, post_id, club.now(), club.now() + _RETRY)


async def _update(client: discord.Client, club: Club, post: Post, edits: Edits) -> None:
    try:
        screen = await _current(club, post)
        assert screen.follows
        edited = await _edit(client, club, post, screen)
        async with club.database.write() as connection:
            # One that seemed to fail may have landed over a newer one, so it is due regardless.
            again = club.now() + _RETRY if edited is None else None
            await update_post(connection, post.id, due_at=again)
            if edited:
                shown, retry = screen.follows.revision, club.now() + PACE
                await mark_shown(connection, post.id, post.message_id or 0, shown, retry)
    except Exception:
        log.exception("A post could not be brought up to date")
    finally:
        del edits[post.id]


async def _current(club: Club, post: Post) -> Screen:
    if post.mode == Mode.RACE:
        field = await look(club, post.id)
        return race_screen(field, Where.HERE, await winning_game(club, field))
    if post.mode == Mode.COOP:
        return board_screen(await watch(club, post.id), Where.HERE)
    async with club.database.read() as connection:
        return challenge_screen(await read_challenge(connection, post.id), Where.HERE)


async def _edit(client: discord.Client, club: Club, post: Post, screen: Screen) -> bool | None:
    """Whether it was edited; None if it is worth trying again."""
    ways: dict[str, Callable[..., Awaitable[object]]] = {}
    if post.token and post.token_ends_at and club.now() < post.token_ends_at:
        ways["token"] = partial(wire.edit_original, client, post.token)
    if post.bot_can_edit and post.channel_id and post.message_id:
        channel = client.get_partial_messageable(post.channel_id)
        ways["bot_can_edit"] = channel.get_partial_message(post.message_id).edit
    for way, edit in ways.items():
        try:
            await _send(edit, screen)
        except failures.UNDELIVERED as error:
            log.warning("A post could not be edited: %s", str(error) or repr(error))
            if failures.is_passing(error):
                return None
            # Trying a closed door again and again gets an address banned.
            async with club.database.write() as connection:
                await close_way(connection, post, **{way: None if way == "token" else False})
        else:
            return True
    return False


async def _send(edit: Callable[..., Awaitable[object]], screen: Screen) -> None:
    async def send(message: Message) -> None:
        # Editing as the bot ignores the client's own setting for mentions.
        nobody = discord.AllowedMentions.none()
        await edit(view=message.view, attachments=message.files, allowed_mentions=nobody)

    message = await build(screen, attach=True)
    try:
        await send(message)
    except discord.HTTPException as error:
        if not (message.files and failures.refuses_contents(error)):
            raise
        await send(await build(screen, attach=False))

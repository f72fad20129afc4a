"""Creating a message for a send, once, however often that send is tried."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import timedelta
from hashlib import blake2b
from typing import TypeVar

import discord
from discord import ui

from winery.bot.display import card_emoji
from winery.bot.display.controls import Button, rows
from winery.bot.display.screen import Message, Screen, build
from winery.bot.sending import failures
from winery.bot.sending.sender import Delivery, delivers
from winery.play.sending.dms import OpenDm, dm_channel_of, keep_dm_channel
from winery.play.sending.outbox import Priority

_Sent = TypeVar("_Sent")
_NONCE_LIFE = timedelta(minutes=1)
"""Discord drops a repeated nonce for "a few minutes". After this, the channel is searched too."""
_MOST_SEARCHED = 1000
_DM_PAUSE = 60
"""Seconds for which no DM channel is opened, once Discord has said that it is too fast."""


@dataclass(frozen=True)
class Notice:
    """A line and some buttons, to get someone's attention.

    It is an ordinary message, since a phone's notification shows none of the text in a `Screen`.
    So it cannot be edited into one, and its buttons must answer with a new message.
    """

    text: str
    buttons: Sequence[Button] = ()
    users: Sequence[int] = ()
    """They are named after the text and pinged, as is `role`."""
    role: int | None = None


async def post_screen(delivery: Delivery, channel_id: int, screen: Screen) -> int:
    """Gives the message's id. The screen's first line must differ from any recent message's."""
    channel = delivery.client.get_partial_messageable(channel_id)

    async def send(message: Message) -> discord.Message:
        nonce = _nonce(delivery, channel_id)
        return await channel.send(view=message.view, files=message.files, nonce=nonce)

    earlier = await _already_sent(delivery, channel, str(screen.parts[0]))
    return (earlier or await with_text_fallback(send, screen)).id


async def post_notice(delivery: Delivery, channel_id: int, notice: Notice) -> None:
    channel = delivery.client.get_partial_messageable(channel_id)
    mentions = [f"<@{user}>" for user in notice.users] + [f"<@&{notice.role}>"] * bool(notice.role)
    text = " ".join([notice.text, *mentions])
    if await _already_sent(delivery, channel, text):
        return
    view = ui.View(timeout=None)
    for number, row in enumerate(rows(*notice.buttons)):
        for button in row.children:
            button.row = number
            view.add_item(button)
    view.stop()
    pinged = discord.AllowedMentions(
        users=[discord.Object(user) for user in notice.users] or False,
        roles=[discord.Object(notice.role)] if notice.role else False,
    )
    await channel.send(text, view=view, nonce=_nonce(delivery, channel_id), allowed_mentions=pinged)


async def send_dm(delivery: Delivery, player_id: int, notice: Notice) -> None:
    kept = await dm_channel_of(delivery.club, player_id)
    try:
        await post_notice(delivery, kept or await _open_dm(delivery, player_id), notice)
    except discord.HTTPException as error:
        if not kept or error.code not in (failures.UNKNOWN_CHANNEL, failures.MISSING_ACCESS):
            raise
        # The kept channel was opened under another application's token.
        await post_notice(delivery, await _open_dm(delivery, player_id), notice)


@delivers(OpenDm)
async def open_dm_ahead(delivery: Delivery, send: OpenDm) -> None:
    if not await dm_channel_of(delivery.club, send.player_id):
        await _open_dm(delivery, send.player_id)


async def with_text_fallback(send: Callable[[Message], Awaitable[_Sent]], screen: Screen) -> _Sent:
    """If Discord refuses the card faces or the picture, text is sent in their place."""
    message = await build(screen, attach=True)
    try:
        return await send(message)
    except discord.HTTPException as error:
        if message.has_card_faces and failures.may_reject_emoji(error):
            card_emoji.rejected(error)
            return await with_text_fallback(send, screen)
        if not (message.files and failures.refuses_contents(error)):
            raise
        return await send(await build(screen, attach=False))


async def _open_dm(delivery: Delivery, player_id: int) -> int:
    """One at a time, so that none follows a warning from Discord. An urgent one does not queue."""
    sender, club = delivery.sender, delivery.club
    is_urgent = delivery.pending.priority == Priority.URGENT
    async with nullcontext() if is_urgent else sender.opening_a_dm:
        if (pause := sender.dms_paused_until - club.monotonic()) > 0:
            raise discord.RateLimited(pause)
        try:
            channel = await delivery.client.create_dm(discord.Object(player_id))
        except discord.HTTPException as error:
            if error.code == failures.DMS_TOO_FAST:
                sender.dms_paused_until = club.monotonic() + _DM_PAUSE
            raise
    await keep_dm_channel(club, player_id, channel.id)
    return channel.id


def _nonce(delivery: Delivery, channel_id: int) -> str:
    """The same for every try. Discord allows 25 characters."""
    return blake2b(repr((delivery.pending.key, channel_id)).encode(), digest_size=12).hexdigest()


async def _already_sent(
    delivery: Delivery, channel: discord.PartialMessageable, text: str
) -> discord.Message | None:
    """A try long ago may have arrived, though a kill or an outage lost Discord's answer."""
    first_tried_at = delivery.pending.first_tried_at
    if first_tried_at is None or delivery.club.now() - first_tried_at < _NONCE_LIFE:
        return None
    with suppress(discord.Forbidden):  # Without Read Message History, sending is the lesser risk.
        since = first_tried_at - _NONCE_LIFE  # The host's clock may be ahead of Discord's.
        async for message in channel.history(after=since, limit=_MOST_SEARCHED):
            if (
                message.author == delivery.client.user
                and _first_line(message) == text.split("\n")[0]
            ):
                return message
    return None


def _first_line(message: discord.Message) -> str:
    texts = (part.content for part in message.components if isinstance(part, discord.TextDisplay))
    return next(texts, message.content).split("\n")[0]

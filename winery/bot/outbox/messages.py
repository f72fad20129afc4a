"""Creating a message for a send, once, however often that send is tried.

Every try carries the same nonce, which makes Discord return the first message. Discord soon forgets
a nonce, so a late try first looks in the channel, which needs Read Message History.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from hashlib import blake2b

import discord
from discord import ui

from winery.bot.display.controls import Button, rows
from winery.bot.display.screen import Message, Screen
from winery.bot.outbox import failures
from winery.bot.outbox.failures import with_text_fallback
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.posts import Post
from winery.play.outbox import OpenDm, Priority, dm_channel_of, keep_dm_channel
from winery.play.posts import SeenMessage, expect_message

_NONCE_LIFE = timedelta(minutes=1)
"""How long a nonce is trusted. Discord promises "a few minutes"."""
_MOST_SEARCHED = 1000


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


async def post_screen(delivery: Delivery, channel_id: int, screen: Screen) -> SeenMessage:
    """Post a screen, whose first line must differ from any recent message's."""
    channel = delivery.client.get_partial_messageable(channel_id)

    async def send(message: Message) -> discord.Message:
        nonce = _nonce(delivery, channel_id)
        return await channel.send(view=message.view, files=message.files, nonce=nonce)

    earlier = await _sent_long_ago(delivery, channel_id, str(screen.parts[0]))
    message_id = earlier or (await with_text_fallback(send, screen)).id
    return SeenMessage(channel_id, message_id, language=screen.language)


async def post_in_chosen_channel(
    delivery: Delivery, post: Post, channel_id: int | None, screen: Screen
) -> SeenMessage | None:
    """Send a post to the channel that a server has chosen, and return its message, if any.

    A try that ended in an error may have arrived. So if the choice has changed since, the old
    channel is searched first.
    """
    tried, text = post.channel_id, str(screen.parts[0])
    if tried and tried != channel_id and (found := await _find_sent(delivery, tried, text)):
        return SeenMessage(tried, found, language=screen.language)
    if not channel_id:
        return None
    await expect_message(delivery.services, post.id, channel_id=channel_id)
    return await post_screen(delivery, channel_id, screen)


async def post_notice(delivery: Delivery, channel_id: int, notice: Notice) -> None:
    channel = delivery.client.get_partial_messageable(channel_id)
    mentions = [f"<@{user}>" for user in notice.users] + [f"<@&{notice.role}>"] * bool(notice.role)
    text = " ".join([notice.text, *mentions])
    if await _sent_long_ago(delivery, channel_id, text):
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
    kept = await dm_channel_of(delivery.services, player_id)
    delivery.sender.check_dms_may_go()
    try:
        await post_notice(delivery, kept or await _open_dm(delivery, player_id), notice)
    except discord.HTTPException as error:
        if not kept or error.code not in (failures.UNKNOWN_CHANNEL, failures.MISSING_ACCESS):
            raise
        # The kept channel was opened under another application's token.
        await post_notice(delivery, await _open_dm(delivery, player_id), notice)


@delivers(OpenDm)
async def open_dm_ahead(delivery: Delivery, send: OpenDm) -> None:
    if not await dm_channel_of(delivery.services, send.player_id):
        await _open_dm(delivery, send.player_id)


async def _open_dm(delivery: Delivery, player_id: int) -> int:
    """Open a DM channel, and store and return its id.

    Unless the send is urgent, channels are opened one at a time, so that no more are opened once
    Discord says that DMs are coming too fast.
    """
    sender, services = delivery.sender, delivery.services
    is_urgent = delivery.pending.priority == Priority.URGENT
    async with nullcontext() if is_urgent else sender.opening_a_dm:
        sender.check_dms_may_go()
        channel = await delivery.client.create_dm(discord.Object(player_id))
    await keep_dm_channel(services, player_id, channel.id)
    return channel.id


def _nonce(delivery: Delivery, channel_id: int) -> str:
    """Return a value that is the same for every try, within Discord's 25 characters."""
    return blake2b(repr((delivery.pending.key, channel_id)).encode(), digest_size=12).hexdigest()


async def _sent_long_ago(delivery: Delivery, channel_id: int, text: str) -> int | None:
    """Return the id of an earlier try's message, if Discord may have forgotten its nonce."""
    is_recent = delivery.services.now() - delivery.first_tried_at < _NONCE_LIFE
    return None if is_recent else await _find_sent(delivery, channel_id, text)


async def _find_sent(delivery: Delivery, channel_id: int, text: str) -> int | None:
    """Return the id of an earlier try's message, which may have arrived though no answer did."""
    channel = delivery.client.get_partial_messageable(channel_id)
    first_line = text.split("\n")[0]
    since = delivery.first_tried_at - _NONCE_LIFE  # The host's clock may be ahead of Discord's.
    try:
        async for message in channel.history(after=since, limit=_MOST_SEARCHED):
            if message.author == delivery.client.user and _first_line(message) == first_line:
                return message.id
    except discord.HTTPException as error:
        if failures.is_temporary(error):  # Where it may not look, sending is the lesser risk.
            raise
    return None


def _first_line(message: discord.Message) -> str:
    texts = (part.content for part in message.components if isinstance(part, discord.TextDisplay))
    return next(texts, message.content).split("\n")[0]

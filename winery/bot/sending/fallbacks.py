"""Getting a screen through when Discord refuses it: once more, with labels, and then as text."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

import discord

from winery.bot.display import card_emoji
from winery.bot.display.screen import CardKeys, Message, Part, Screen, build
from winery.bot.sending import failures
from winery.words import speaking

_Sent = TypeVar("_Sent")


async def with_text_fallback(
    send: Callable[[Message], Awaitable[_Sent]], screen: Screen, message: Message | None = None
) -> _Sent:
    """Send the screen, as text if Discord refuses its files. Give `message` if it is built."""
    message = message or await build(screen, attach=True)
    try:
        return await with_label_fallback(send, screen, message)
    except discord.HTTPException as error:
        if not (message.files and failures.refuses_contents(error)):
            raise
        failures.report("A message's files were refused, so it is sent as text", error)
    return await send(await build(screen, attach=False))


async def with_label_fallback(
    send: Callable[[Message], Awaitable[_Sent]], screen: Screen, message: Message, retries: int = 1
) -> _Sent:
    """Send the message. If Discord calls it invalid, retry it, and then try it with labels."""
    try:
        sent = await send(message)
    except discord.HTTPException as error:
        if message.has_card_faces and failures.blames_an_emoji(error):
            card_emoji.rejected(error)
        if not (failures.is_invalid(error) and (retries or message.has_card_faces)):
            raise
        screen = screen if retries else _with_labels(screen)
        again = await build(screen, attach=bool(message.files))  # A file can be sent only once.
        return await with_label_fallback(send, screen, again, retries=0)
    if message.has_card_faces:
        card_emoji.accepted()
    return sent


def _with_labels(screen: Screen) -> Screen:
    parts: list[Part] = []
    with speaking(screen.language):
        for part in screen.parts:
            parts += part.rows({}) if isinstance(part, CardKeys) else [part]
    return replace(screen, parts=parts)

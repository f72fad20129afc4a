"""What it means when Discord does not take a request, and the simpler messages to try then."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

import aiohttp
import discord

from winery.bot.display import screen as card_emoji
from winery.bot.display.screen import CardKeys, Message, Part, Screen, build
from winery.words import speaking

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
UNKNOWN_ROLE = 10011
_UNKNOWN_EMOJI = 10014
DMS_TOO_FAST = 40003
_SENDING_SUSPENDED = 40004
ALREADY_ACKNOWLEDGED = 40060
_BLOCKED_BY_CLOUDFLARE = 40333
MISSING_ACCESS = 50001
THREAD_ARCHIVED = 50083
CANNOT_DM = (10013, 50007, 50278)
"""No such user, closed DMs, and no server in common."""
_INVALID_INTERACTION_TOKEN = 50027
_INVALID_BODY = (50006, 50035)
_NOTHING_TO_ANSWER = (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, 10015, 10062, 50027, ALREADY_ACKNOWLEDGED)
"""The channel, message or token is gone."""
_USUAL_BAN, _LONGEST_BAN = 60, 24 * 3600


def code(error: Exception) -> int:
    """Return Discord's error code, or 0 if the error is not an answer from Discord."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_temporary(error: Exception) -> bool:
    """Whether the same request may work later."""
    if not isinstance(error, discord.HTTPException):
        return True
    if error.status == 401:  # The bot's own token can be replaced, but not an interaction's.
        return error.code != _INVALID_INTERACTION_TOKEN
    return (
        error.status >= 500
        or error.status in (408, 429)
        or error.code in (DMS_TOO_FAST, _SENDING_SUSPENDED)
        or is_blocked(error)
    )


def is_blocked(error: discord.HTTPException) -> bool:
    """Whether Cloudflare stopped the request. Its 403 says nothing about permissions."""
    is_a_page = error.response.headers.get("Content-Type", "").startswith("text/")
    return error.code == _BLOCKED_BY_CLOUDFLARE or (error.status == 403 and is_a_page)


def is_not_allowed(error: Exception) -> bool:
    return isinstance(error, discord.Forbidden) and not is_temporary(error)


def seconds_banned(error: Exception) -> float:
    """Return how long Cloudflare has banned this address, or 0. Discord's own 429 has `Via`."""
    if not isinstance(error, discord.HTTPException) or error.status != 429:
        return 0
    if "Via" in (headers := error.response.headers):
        return 0
    seconds = headers.get("Retry-After", "").partition(".")[0]
    return min(float(seconds), _LONGEST_BAN) if seconds.isdecimal() else _USUAL_BAN


def report(what: str, error: Exception) -> None:
    """Log a failure: an invalid message is our bug and so an error, and any other a warning."""
    level = logging.ERROR if code(error) in _INVALID_BODY else logging.WARNING
    log.log(level, "%s: %s", what, str(error) or repr(error))


def refuses_contents(error: discord.HTTPException) -> bool:
    """Whether Discord may have refused the contents, so that a plainer message could be sent.

    Discord has many codes for that and adds more, so only the exceptions are listed.
    """
    return not is_temporary(error) and error.code not in _NOTHING_TO_ANSWER


_Sent = TypeVar("_Sent")


async def with_text_fallback(
    send: Callable[[Message], Awaitable[_Sent]], screen: Screen, message: Message | None = None
) -> _Sent:
    """Send the screen, as text if Discord refuses its files. Give `message` if it is built."""
    message = message or await build(screen, attach=True)
    try:
        return await with_label_fallback(send, screen, message)
    except discord.HTTPException as error:
        if not (message.files and refuses_contents(error)):
            raise
        report("A message's files were refused, so it is sent as text", error)
    return await send(await build(screen, attach=False))


async def with_label_fallback(
    send: Callable[[Message], Awaitable[_Sent]], screen: Screen, message: Message, retries: int = 1
) -> _Sent:
    """Send the message. If it is invalid, retry it, and then send it without card emoji."""
    try:
        sent = await send(message)
    except discord.HTTPException as error:
        blames_an_emoji = error.code == _UNKNOWN_EMOJI or ".emoji" in error.text
        is_invalid = error.code in (_UNKNOWN_EMOJI, *_INVALID_BODY)
        if message.has_card_faces and is_invalid and blames_an_emoji:
            card_emoji.rejected(error)
        if not (is_invalid and (retries or message.has_card_faces)):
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

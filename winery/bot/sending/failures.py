"""What it means when Discord does not take a request."""

import aiohttp
import discord

UNDELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
UNKNOWN_ROLE = 10011
_UNKNOWN_EMOJI = 10014
DMS_TOO_FAST = 40003
ALREADY_ACKNOWLEDGED = 40060
MISSING_ACCESS = 50001
THREAD_ARCHIVED = 50083
CANNOT_DM = (10013, 50007, 50278)
"""No such user, closed DMs, and no server in common."""
_INVALID_INTERACTION_TOKEN = 50027
_INVALID_BODY = (50006, 50035)
_NOTHING_TO_ANSWER = (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, 10015, 10062, 50027, ALREADY_ACKNOWLEDGED)
"""The channel, message or token is gone."""


def code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_temporary(error: Exception) -> bool:
    """Whether the same request may work later."""
    if not isinstance(error, discord.HTTPException):
        return True
    if error.status == 401:  # The bot's own token can be replaced, but not an interaction's.
        return error.code != _INVALID_INTERACTION_TOKEN
    return error.status >= 500 or error.status == 429 or error.code == DMS_TOO_FAST


def is_our_fault(error: Exception) -> bool:
    return code(error) in _INVALID_BODY


def may_reject_emoji(error: Exception) -> bool:
    return code(error) in (_UNKNOWN_EMOJI, *_INVALID_BODY)


def refuses_contents(error: discord.HTTPException) -> bool:
    """Whether something plainer may get through. Discord has many codes for that, and adds more."""
    return not is_temporary(error) and error.code not in _NOTHING_TO_ANSWER

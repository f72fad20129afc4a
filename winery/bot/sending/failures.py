"""What it means when Discord does not take a request."""

import aiohttp
import discord

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
DMS_TOO_FAST = 40003
ALREADY_ACKNOWLEDGED = 40060
THREAD_ARCHIVED = 50083
_INVALID_BODY = (50006, 50035)
_NOTHING_TO_ANSWER = (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, 10015, 10062, 50027, ALREADY_ACKNOWLEDGED)
"""The channel, message or token is gone."""


def code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_passing(error: Exception) -> bool:
    """Whether the same request may work later."""
    return (
        not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429
    )


def is_our_fault(error: Exception) -> bool:
    return code(error) in _INVALID_BODY


def refuses_contents(error: discord.HTTPException) -> bool:
    """Whether something plainer may get through. Discord has many codes for that, and adds more."""
    return not is_passing(error) and error.code not in _NOTHING_TO_ANSWER

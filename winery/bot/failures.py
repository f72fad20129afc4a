"""What it means when Discord does not take a request."""

import aiohttp
import discord

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
ALREADY_ACKNOWLEDGED = 40060
_INVALID_BODY = (50006, 50035)
_CANNOT_ATTACH = (50001, 50013, 40005, 50045)


def code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_passing(error: Exception) -> bool:
    """Whether the same request may work later."""
    return (
        not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429
    )


def is_our_fault(error: Exception) -> bool:
    return code(error) in _INVALID_BODY


def refuses_files(error: discord.HTTPException) -> bool:
    return error.code in _CANNOT_ATTACH or error.status == 413

"""Checking the bot's token, and how its application is set up in Discord's developer portal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import discord

from winery.bot.hosting.config import Settings
from winery.bot.outbox import failures
from winery.engine.errors import Refusal

_HOW_TO_GET_TOKEN = (
    "at https://discord.com/developers/applications open your application, choose Bot, then "
    "Reset Token, and put it in .env as DISCORD_TOKEN=…"
)


def checked_token(settings: Settings) -> str:
    """Return the token, or raise a `Refusal` that says what was pasted in its place."""
    token = settings.discord_token.get_secret_value()
    if not token and (misnamed := next(Path().glob("*env.txt"), None)):
        raise Refusal(f"No bot token is set: rename {misnamed} to .env, with no .txt after it.")
    if not token:
        raise Refusal(f"No bot token is set: {_HOW_TO_GET_TOKEN}")
    if token.isdecimal():
        raise Refusal(f"DISCORD_TOKEN holds an application id, not a token: {_HOW_TO_GET_TOKEN}")
    if not re.fullmatch(r"[\w.=+/-]+", token, re.ASCII):
        raise Refusal(f"DISCORD_TOKEN has characters that no token has: {_HOW_TO_GET_TOKEN}")
    return token


@contextmanager
def logging_in() -> Iterator[None]:
    """Replace the errors of a failed login with a message that tells the host what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(f"Discord does not accept DISCORD_TOKEN: {_HOW_TO_GET_TOKEN}") from None
    except aiohttp.ClientConnectorCertificateError:
        raise Refusal(
            "Python cannot check Discord's certificate. On macOS, run Install Certificates.command "
            "in Python's folder under Applications; on Linux, install ca-certificates."
        ) from None
    except failures.UNDELIVERED as error:
        raise ConnectionError(f"Discord cannot be reached: {str(error)[:200]}") from None


async def inspect_application(settings: Settings) -> str:
    """Describe the application's set-up. This uses only REST, so a running bot is not disturbed."""
    token = checked_token(settings)
    async with discord.Client(intents=discord.Intents.none()) as client:
        with logging_in():
            await client.login(token)
    app = client.application
    assert app
    if app.interactions_endpoint_url:
        raise Refusal(
            "Commands go to an Interactions Endpoint URL and never reach the bot; "
            "clear it under General Information in the developer portal."
        )
    if app.bot_require_code_grant:
        raise Refusal("The invite link will fail; under Bot, turn off Requires OAuth2 Code Grant.")
    if app.user_integration_config and not app.guild_integration_config:
        raise Refusal("It cannot be added to a server; under Installation, tick Guild Install.")
    defaults = app.guild_integration_config and app.guild_integration_config.oauth2_install_params
    if defaults and "bot" not in defaults.scopes:
        return (
            f"{app.name} works, but a server that adds it from its profile gets no posts; "
            "under Installation, add the bot scope to Guild Install's default settings."
        )
    if not app.user_integration_config:
        return (
            f"{app.name} works in servers. For other places, tick User Install under Installation."
        )
    return f"{app.name} works in servers and as a user install."

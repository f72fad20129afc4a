"""Running the bot on Discord."""

import logging
import re

import aiohttp
import discord

from winery.bot.client import Winery
from winery.bot.settings import Settings
from winery.bot.timers import timers
from winery.engine.errors import Refusal
from winery.play.opening import open_club

log = logging.getLogger(__name__)

_WHERE_TO_GET_ONE = (
    "at https://discord.com/developers/applications open your application, choose Bot, then "
    "Reset Token, and put it in .env as DISCORD_TOKEN=…"
)


def checked_token(settings: Settings) -> str:
    token = settings.discord_token.get_secret_value()
    if not token:
        raise Refusal(f"No bot token is set: {_WHERE_TO_GET_ONE}")
    if token.isdecimal():
        raise Refusal(f"DISCORD_TOKEN holds an application id, not a token: {_WHERE_TO_GET_ONE}")
    if not re.fullmatch(r"[\w.=+/-]+", token, re.ASCII):
        raise Refusal(f"DISCORD_TOKEN has characters that no token has: {_WHERE_TO_GET_ONE}")
    return token


async def run_live(settings: Settings) -> None:
    token = checked_token(settings)
    seed = settings.winery_daily_seed.get_secret_value()
    async with open_club(settings.database_url, seed) as club, Winery(club) as bot:
        try:
            await bot.login(token)
        except discord.LoginFailure:
            raise Refusal(f"Discord does not accept DISCORD_TOKEN: {_WHERE_TO_GET_ONE}") from None
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            raise ConnectionError(f"Discord cannot be reached: {str(error)[:200]}") from None
        log.info("Games are kept in %s", settings.database_url)
        print(f"Logged in as {bot.user}. Add it to a server:\n{bot.invite_link}", flush=True)
        async with timers(bot):
            await bot.connect()

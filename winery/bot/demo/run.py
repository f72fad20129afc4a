"""The real bot in a local browser page, against simcord's offline Discord."""

import asyncio
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import simcord
from discord import Permissions

from winery.bot.client import Winery
from winery.bot.demo.page import add_card_emoji, catch_up, demo_page
from winery.bot.hosting.timers import timers
from winery.play.players.settings import choose_language
from winery.play.runtime.demo_past import play_past_weeks
from winery.play.runtime.services import Caller
from winery.play.runtime.startup import open_services
from winery.play.server.champions import decide_champions
from winery.play.server.day_post import enqueue_day_posts
from winery.play.server.settings import change_server
from winery.words import ENGLISH

_MEMBERS = 16
"""Enough for two divisions."""
_ADVICE = '"Viewing as" switches between a newcomer and a regular. Press Ctrl+C to stop it.'


async def run_demo(*, browser: bool, language: str = ENGLISH) -> None:
    """It uses a temporary database, since the page's messages also last for only one run."""
    with TemporaryDirectory(prefix="winery-demo-") as folder:
        async with (
            open_services(f"sqlite:///{Path(folder) / 'demo.db'}") as services,
            simcord.run(bot := Winery(services), settle_timeout=120, check_errors=False) as env,
        ):
            await catch_up(env, services)
            env.backend.bot_user.name = "Winery"
            add_card_emoji(env)
            users = [env.create_user(f"Player {n}") for n in range(1, _MEMBERS + 1)]
            guild = env.create_guild("Winery demo")
            channel = guild.create_text_channel("solitaire")
            manager = guild.create_role("Manager", permissions=Permissions(manage_guild=True))
            players = [guild.add_member(users[0], roles=[manager])]
            players += map(guild.add_member, users[1:])
            # The first player is a newcomer, and the others have past results.
            await play_past_weeks(
                services, [Caller(one.id, one.name, guild.id) for one in users[1:]]
            )
            role_id = _champions_role(env, guild)
            await change_server(
                services, guild.id, channel_id=channel.id, champion_role=role_id, language=language
            )
            for user in users[:2]:
                await choose_language(services, Caller(user.id, user.name), language)
            for job in (decide_champions, enqueue_day_posts):
                await job(services)
                await bot.sender.start_due()
                await asyncio.gather(*bot.sender.tries)
            await players[0].slash(channel, "winery new")
            async with timers(bot), demo_page(env, services, channel, players[:2]) as page:
                print(f"The demo is at {page.url}\n{_ADVICE}", flush=True)
                if browser:
                    await asyncio.to_thread(webbrowser.open, page.url)
                await page.wait_closed()


def _champions_role(env: simcord.Env, guild: Any) -> int:
    """The bot's own role is moved above it, as Discord requires."""
    role_id: int = guild.create_role("Champion").id
    roles = env.backend.get_guild(guild.id).roles.values()
    next(role for role in roles if role.managed).position = len(roles)
    return role_id

"""The real bot in a local browser page, against simcord's offline Discord."""

import asyncio
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import simcord
from discord import Permissions
from simcord.preview import Preview

from winery.bot.client import Winery
from winery.bot.demo_past import play_past_week
from winery.bot.recaps import post_recaps
from winery.bot.timers import timers
from winery.play.club import Caller, Club
from winery.play.daily.recaps import change_server
from winery.play.opening import open_club

_FIRST_DEAL = 3


async def run_demo(*, browser: bool) -> None:
    """Its database is its own and lasts as long as the page's chat does: one run."""
    with TemporaryDirectory(prefix="winery-demo-") as folder:
        async with (
            open_club(f"sqlite:///{Path(folder) / 'demo.db'}") as club,
            simcord.run(bot := Winery(club), settle_timeout=120, check_errors=False) as env,
        ):
            await env.advance_time(max((club.now() - env.now()).total_seconds(), 0))
            env.backend.bot_user.name = "Winery"
            users = [env.create_user(f"Player {n}") for n in (1, 2)]
            guild = env.create_guild("Winery demo")
            channel = guild.create_text_channel("solitaire")
            manager = guild.create_role("Manager", permissions=Permissions(manage_guild=True))
            players = [guild.add_member(users[0], roles=[manager]), guild.add_member(users[1])]
            await play_past_week(club, [Caller(user.id, user.name, guild.id) for user in users])
            await change_server(club, guild.id, channel_id=channel.id)
            await post_recaps(bot, club)
            await players[0].slash(channel, "winery new", deal=_FIRST_DEAL)
            async with (
                timers(bot),
                _with_legible_suits(
                    env.preview(channel, viewers=players, layout="channel")
                ) as page,
            ):
                print(f"The demo is at {page.url}\nPress Ctrl+C to stop it.", flush=True)
                if browser:
                    await asyncio.to_thread(webbrowser.open, page.url)
                following = asyncio.create_task(_follow_the_clock(env, page, club))
                await page.wait_closed()
                following.cancel()


def _with_legible_suits(page: Preview) -> Preview:
    """simcord draws ♠ and ♣ as near-black emoji, which vanish on its grey buttons."""
    serve = page._server._static

    async def static(request: Any) -> Any:
        response = await serve(request)
        if request.path == "/preview.css":
            response.body += b"\nbutton, button *, code { font-variant-emoji: text; }"
        return response

    page._server._static = static  # type: ignore[method-assign]
    return page


async def _follow_the_clock(env: simcord.Env, page: Preview, club: Club) -> None:
    """simcord's time stands still, and its page shows an unprompted edit only when told to."""
    shown = seen = 0
    while True:
        await asyncio.sleep(1)
        quiet, seen = seen == len(env.http_requests), len(env.http_requests)
        if not quiet:
            continue  # The page drops a click that meets a refresh, so wait for a lull.
        with suppress(simcord.SetupError):  # A player's action is under way.
            await env.advance_time(max((club.now() - env.now()).total_seconds(), 0))
            if any(not one.path.startswith("/interactions") for one in env.http_requests[shown:]):
                await page.refresh()
            shown = seen

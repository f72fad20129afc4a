"""The real bot in a local browser page, against simcord's offline Discord.

It patches private parts of simcord's preview page to make it playable.
"""

import asyncio
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import simcord
from discord import Permissions
from simcord.backend.cdn import CDN_BASE
from simcord.preview import Preview

from winery.bot.client import Winery
from winery.bot.display import screen
from winery.bot.display.controls import GAP, NARROWEST_BUTTON, PADDING, ROW_WIDTH
from winery.bot.hosting.timers import timers
from winery.play.players.settings import choose_language
from winery.play.runtime.demo_past import in_mid_week, play_past_days, win_today
from winery.play.runtime.services import Caller, Services, running
from winery.play.runtime.startup import open_services
from winery.play.server.champions import decide_champions
from winery.play.server.day_post import enqueue_day_posts
from winery.play.server.settings import change_server
from winery.render.cards import draw_key_face
from winery.words import ENGLISH

_STYLE = f"""
/* Black suits drawn as emoji vanish on grey buttons. */
button, button *, code {{ font-variant-emoji: text; }}
/* A key keeps its size while its emoji loads. */
.custom-emoji {{ display: inline-block; overflow: hidden; }}
/* On a laptop, leave room for the keypad under the picture. */
.component-gallery {{ max-width: clamp(340px, 100vh - 340px, 550px); }}
/* Buttons have the sizes and the fading of Discord's Android app. */
.component-row {{ gap: {GAP}px; }}
.component-button {{ min-width: {NARROWEST_BUTTON}px; padding-inline: {PADDING / 2}px; border: 0; }}
.component-button:disabled {{ opacity: .5; }}
.component-button:disabled .button-emoji {{ opacity: .6; }}
/* simcord turns a grey button blue under the pointer, and blue has a meaning here. */
.component-button.button-style-2:hover {{ background: var(--button-alt-hover) !important; }}
@container preview (max-width: 600px) {{
  .message-components {{ width: calc(100% - {360 - ROW_WIDTH}px); margin-left: 64px; }}
  .message-header, .message-content {{ margin-left: 64px; }}
}}
""".encode()
_FACES = {face.name: face for face in screen.FACES}
_LOAD_EMOJI = b"const pending = Promise.resolve("
_LOAD_FACE = _LOAD_EMOJI + b"`/preview.css?face=${emoji.name}` || "
"""simcord can take seconds to load a keypad's emoji, so the page asks for them by name instead."""


@asynccontextmanager
async def demo_page(
    env: simcord.Env, services: Services, channel: Any, players: list[Any]
) -> AsyncIterator[Preview]:
    """Serve the page. Clicks queue, as it locks up if one finds simcord busy."""
    page, lock = env.preview(channel, viewers=players, layout="channel"), asyncio.Lock()
    serve, act = page._server._static, page._action

    async def static(request: Any) -> Any:
        response = await serve(request)
        if (name := request.query.get("face")) in _FACES:
            response.body, response.charset = _face_picture(name), None
            response.content_type = "image/png"
            response.headers["Cache-Control"] = "max-age=3600"
        elif request.path == "/preview.css":
            response.body += _STYLE
        elif request.path == "/text.js":
            response.body = response.body.replace(_LOAD_EMOJI, _LOAD_FACE, 1)
        return response

    async def action(context_id: str | None, body: Any) -> dict[str, Any]:
        async with lock:
            if isinstance(body, Mapping):
                # As on Discord, a click counts even if some message was edited a moment before.
                body = {**body, "published_revision": page._get_page(context_id).revision}
            return await act(context_id, body)

    page._server._static, page._action = static, action  # type: ignore[method-assign]
    async with page, running(_follow_the_clock(env, page, services, lock)):
        yield page


def add_card_emoji(env: simcord.Env) -> None:
    """Store the card emoji directly, as simcord discards the picture of one that is uploaded."""
    ids = {name: env.backend.create_application_emoji(name).id for name in _FACES}
    for name, emoji_id in ids.items():
        env.backend.cdn._blobs[f"{CDN_BASE}/emojis/{emoji_id}.png"] = _face_picture(name)
    screen.use(ids)


@cache
def _face_picture(name: str) -> bytes:
    return draw_key_face(*_FACES[name])


async def catch_up(env: simcord.Env, services: Services) -> None:
    """Move simcord's clock, which otherwise stands still, up to the bot's."""
    await env.advance_time(max((services.now() - env.now()).total_seconds(), 0))


async def _follow_the_clock(
    env: simcord.Env, page: Preview, services: Services, lock: asyncio.Lock
) -> None:
    """Advance simcord's clock, and refresh the page after the bot sends something by itself."""
    shown = len(env.http_requests)
    while True:
        await asyncio.sleep(1)
        async with lock:
            await catch_up(env, services)
            page._advance_presentation_time()
            requests, shown = env.http_requests[shown:], len(env.http_requests)
            if any(not request.path.startswith("/interactions") for request in requests):
                await page.refresh()


_FRIENDS = ("Merlot", "Rioja", "Shiraz", "Malbec", "Riesling", "Cava")
_ADVICE = '"Viewing as" switches between six friends and a newcomer. Press Ctrl+C to stop it.'


async def run_demo(*, browser: bool, language: str = ENGLISH) -> None:
    """Run the demo on a temporary database, as the page's messages last for only one run."""
    with TemporaryDirectory(prefix="winery-demo-") as folder:
        async with (
            open_services(f"sqlite:///{Path(folder) / 'demo.db'}") as opened,
            simcord.run(
                bot := Winery(services := in_mid_week(opened)),
                settle_timeout=120,
                check_errors=False,
            ) as env,
        ):
            await catch_up(env, services)
            env.backend.bot_user.name = "Winery"
            add_card_emoji(env)
            channel, players = await _six_friends(env, bot, language)
            async with timers(bot), demo_page(env, services, channel, players) as page:
                print(f"The demo is at {page.url}\n{_ADVICE}", flush=True)
                if browser:
                    await asyncio.to_thread(webbrowser.open, page.url)
                await page.wait_closed()


async def _six_friends(env: simcord.Env, bot: Winery, language: str) -> tuple[Any, list[Any]]:
    """Make a server in which two friends have just won today's daily, and the first is to play."""
    services, guild = bot.services, env.create_guild("Winery demo")
    channel = guild.create_text_channel("solitaire")
    first, *others = users = [env.create_user(name) for name in (*_FRIENDS, "Newcomer")]
    manager = guild.create_role("Manager", permissions=Permissions(manage_guild=True))
    players = [guild.add_member(first, roles=[manager]), *map(guild.add_member, others)]
    callers = [Caller(one.id, one.name, guild.id) for one in users]
    await play_past_days(services, callers[: len(_FRIENDS)])
    role_id = guild.create_role("Champion").id
    roles = env.backend.get_guild(guild.id).roles.values()
    next(role for role in roles if role.managed).position = len(roles)  # The bot's must be higher.
    await change_server(
        services, guild.id, channel_id=channel.id, champion_role=role_id, language=language
    )
    for caller in callers:
        await choose_language(services, Caller(caller.id, caller.name), language)
    for step in (decide_champions, enqueue_day_posts, partial(win_today, players=callers[1:3])):
        await step(services)
        while await bot.sender.start_due():
            await asyncio.gather(*bot.sender.tries)
    return channel, players

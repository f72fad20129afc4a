"""Running the bot on Discord, from logging in to a clean stop."""

import asyncio
import ctypes
import logging
import platform
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

import discord
from aiohttp import web
from prometheus_client import Gauge, generate_latest

from winery import __version__
from winery.bot.client import Winery
from winery.bot.hosting.card_emoji import keep_card_emoji
from winery.bot.hosting.config import Settings
from winery.bot.hosting.login import checked_token, logging_in
from winery.bot.hosting.timers import timers
from winery.data.storage.connecting import place_of
from winery.engine.errors import Refusal
from winery.play.runtime.services import NotSaved, Services, running
from winery.play.runtime.startup import CrashLoopGuard, open_services, until_database_is_deleted

log = logging.getLogger(__name__)

_GRACE = 8
"""Seconds that a stop waits for the answers under way. Docker allows ten."""
_IN_FLIGHT = Gauge("winery_interactions_in_flight", "Interactions being answered")
_SOLVER_QUEUE = Gauge("winery_solver_queue", "Jobs waiting for the solver")
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_FATAL_CLOSES = {
    4004: "it does not accept DISCORD_TOKEN; reset the token",
    4010: "WINERY_SHARD_IDS does not fit WINERY_SHARD_COUNT",
    4011: "the bot is in too many servers; raise WINERY_SHARD_COUNT",
}


async def run_live(settings: Settings) -> None:
    token, seed = checked_token(settings), settings.winery_daily_seed.get_secret_value()
    count, shards = settings.winery_shard_count, settings.winery_shard_ids
    place = place_of(settings.database_url)
    _limit_malloc_caching()
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with (
        open_services(settings.database_url, seed) as services,
        Winery(services, count, shards) as bot,
        _health_endpoint(bot, settings.winery_health_host, settings.winery_health_port),
    ):
        try:
            with logging_in():
                await bot.login(token)
        except Refusal as refusal:
            await _slow_restarts(services, refusal, stop)
            raise
        log.info("This is Winery %s. Games are kept in %s", __version__, place)
        print(f"Logged in as {bot.user}. {bot.invitation}", flush=True)
        starts = CrashLoopGuard(services, shards, count)
        serving = asyncio.create_task(_serve(bot, starts, settings))
        stopping = asyncio.create_task(stop.wait())
        watching = asyncio.create_task(until_database_is_deleted(services))
        watching.add_done_callback(lambda _: stop.set())
        try:
            await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            stop.set()
        stopping.cancel()
        watching.cancel()
        if stop.is_set():
            log.info("Stopping")
            await bot.admission.close(_GRACE)
            await starts.stopped_cleanly()
            serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving


async def _slow_restarts(services: Services, refusal: Refusal, stop: asyncio.Event) -> None:
    """Wait before exiting if the login keeps being refused, as Docker restarts the bot for ever.

    The wait comes after the try, so a start with a new token is never held up.
    """
    with suppress(NotSaved, TimeoutError):
        if delay := await CrashLoopGuard(services, "with a refused login", 1).begin():
            log.error("%s", refusal)
            log.error("That has happened at several starts, so waiting %d s before exiting", delay)
            await asyncio.wait_for(stop.wait(), delay)


async def _serve(bot: Winery, starts: CrashLoopGuard, settings: Settings) -> None:
    await starts.wait_to_connect()
    upload, is_plain = 0 in (bot.shard_ids or ()), settings.winery_plain_keys
    try:
        faces = nullcontext() if is_plain else running(keep_card_emoji(bot, upload=upload))
        async with timers(bot, backups=True), faces:
            await bot.connect()
    except discord.ConnectionClosed as error:
        reason = _FATAL_CLOSES.get(error.code, f"code {error.code}")
        raise Refusal(f"Discord closed the connection for good: {reason}.") from None


def _limit_malloc_caching() -> None:
    """Stop glibc from keeping a heap for each thread, which would not shrink after a large GIF."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)


@asynccontextmanager
async def _health_endpoint(bot: Winery, host: str, port: int | None) -> AsyncIterator[None]:
    """Serve `/health`, and `/metrics` for Prometheus, if the host has chosen a port."""
    if port is None:
        yield
        return

    async def health(_request: web.Request) -> web.Response:
        shards = bot.shards.values()
        checks = {
            "gateway": bool(shards) and not any(shard.is_closed() for shard in shards),
            "database": await bot.services.database.is_reachable(),
        }
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(_request: web.Request) -> web.Response:
        _IN_FLIGHT.set(bot.admission.in_flight)
        _SOLVER_QUEUE.set(bot.services.solver.waiting)
        return web.Response(body=generate_latest(), content_type="text/plain")

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise Refusal(f"WINERY_HEALTH_PORT {port} cannot be used: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()

"""The optional HTTP server for health checks and Prometheus metrics."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import Gauge, generate_latest

from winery.bot.client import Winery
from winery.engine.errors import Refusal
from winery.play.runtime.startup import database_answers

_IN_FLIGHT = Gauge("winery_interactions_in_flight", "Interactions being answered")
_SOLVER_QUEUE = Gauge("winery_solver_queue", "Jobs waiting for the solver")


@asynccontextmanager
async def health_endpoint(bot: Winery, host: str, port: int | None) -> AsyncIterator[None]:
    if port is None:
        yield
        return

    async def health(_request: web.Request) -> web.Response:
        shards = bot.shards.values()
        checks = {
            "gateway": bool(shards) and not any(shard.is_closed() for shard in shards),
            "database": await database_answers(bot.services),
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

"""The bot in this process, on the loopback Discord, with a clock and timers that the test works."""

import asyncio
from contextlib import AsyncExitStack
from datetime import timedelta
from random import Random

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.launch import redirections
from tests.loopback.people import Person
from tests.loopback.process import until
from tests.room import Clock
from tests.timed import run_game_clocks, run_minute_jobs
from winery.bot.client import Winery
from winery.data.modes.daily import Result
from winery.data.storage.database import open_database
from winery.play.modes.daily.standings import record
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller, Services
from winery.play.server.settings import set_up


class Host:
    def __init__(self, discord, database, solver):
        self.discord, self.clock, self.waited = discord, Clock(), 0
        self.services = Services(
            database, solver, self.clock, Random(1), monotonic=lambda: self.waited
        )
        self._running = AsyncExitStack()

    async def start(self):
        earlier = self.discord.shards.get(0)
        self.bot = await self._running.enter_async_context(Winery(self.services))
        self._connection = asyncio.create_task(self.bot.start(TOKEN))
        await until(lambda: self.discord.shards.get(0, earlier) is not earlier)

    async def kill(self):
        """Whatever is under way stops where it is, and saves nothing more."""
        answering = [task for task in asyncio.all_tasks() if _is_answering(task)]
        for task in (tasks := [*self.bot.sender.tries, *answering]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._running.aclose()
        await self._connection

    async def restart(self):
        await self.kill()
        await self.start()

    def person(self, number, server=1):
        """Each server has one channel, with the same id."""
        return Person(self.discord, number, channel=server, guild=server)

    def wait(self, **span):
        self.clock.time += timedelta(**span)
        self.waited += timedelta(**span).total_seconds()

    async def tick(self, **span):
        """Let time pass, run the timed jobs and begin every send that is due. It waits for none."""
        await until(lambda: not self.bot.admission.in_flight)
        self.wait(**span)
        await run_game_clocks(self.services)
        await run_minute_jobs(self.services)
        while await self.bot.sender.start_due():
            pass

    async def settle(self, **span):
        """`tick`, and wait until the sends, and any that they lead to, have had their answers."""
        await self.tick(**span)
        while self.bot.sender.tries or await self.bot.sender.start_due():
            await asyncio.gather(*self.bot.sender.tries)

    async def set_up(self, *servers, **settings):
        """Their next post is due at 06:00 tomorrow, in 18 hours."""
        for server in servers:
            await set_up(self.services, server, **{"channel_id": server} | settings)

    async def win(self, player, server, days_ago=0, points=90):
        day = self.clock().date() - timedelta(days_ago)
        await record_visit(self.services, Caller(player, f"user{player}", server))
        async with self.services.database.write() as connection:
            result = Result(player, "fortress", day, 1, True, False, 52, 80, points=points)
            await record(connection, result)

    def texts(self, channel):
        return [message.text for message in self.discord.history(channel)]

    def now_showing(self, message):
        return self.discord.messages[message.id]


def _is_answering(task):
    return task.get_name().endswith(("on_interaction", "CommandTree-invoker"))


@pytest.fixture
async def host(discord, migrated_url, remembering_solver, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 600)
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    async with open_database(migrated_url) as database:
        host = Host(discord, database, remembering_solver)
        await host.start()
        yield host
        await host.kill()

import asyncio
import logging

import pytest
from hypothesis import settings

from tests.loopback.discord import TOKEN, Discord
from tests.loopback.launch import redirections
from tests.loopback.process import until
from tests.postgres import new_database
from tests.room import Room
from winery.bot.core.client import Winery
from winery.data.storage.database import open_database
from winery.play.runtime.club import Club
from winery.solver.client import Solver

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_logged_errors(caplog):
    """The bot catches its own crashes, so only the log shows them. caplog.clear() allows one."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, caplog.text


@pytest.fixture(scope="session")
def solver():
    with Solver(idle_seconds=None) as solver:
        solver.warmed.result()
        yield solver


def pytest_generate_tests(metafunc):
    if (
        metafunc.definition.get_closest_marker("both_databases")
        and "database_url" in metafunc.fixturenames
    ):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
async def database_url(request, tmp_path):
    if getattr(request, "param", "sqlite") == "sqlite":
        yield f"sqlite:///{tmp_path}/winery.db"
    else:
        async with new_database() as url:
            yield url


@pytest.fixture
async def room(database_url, solver):
    # simcord must be entered and left in one context, and pytest gives each half its own.
    room, opened, done = Room(database_url, solver), asyncio.Event(), asyncio.Event()

    async def hold():
        async with room:
            opened.set()
            await done.wait()

    holder = asyncio.create_task(hold())
    holder.add_done_callback(lambda _: opened.set())
    await opened.wait()
    yield room
    done.set()
    await holder


@pytest.fixture
def one(room):
    return room.join("one")


@pytest.fixture
def two(room):
    return room.join("two")


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
async def connected(discord, database_url, solver, monkeypatch):
    """The bot in this process, on a real socket to the loopback Discord."""
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    async with open_database(database_url) as database, Winery(Club(database, solver)) as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: discord.shards or running.done())
        yield bot
    await running

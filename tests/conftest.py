import asyncio
import gc
import logging
import os
import shutil
import sys

import pytest
import simcord
import sqlalchemy as sa
from hypothesis import settings

from tests import postgres, speedups
from tests.languages.rows import watch_rows
from tests.loopback.discord import TOKEN, Discord
from tests.loopback.launch import redirections
from tests.loopback.process import until
from tests.room import Room
from winery.bot.client import Winery
from winery.data.storage.database import open_database
from winery.play.runtime.services import Services
from winery.solver.client import Solver
from winery.token_bucket import TokenBucket

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Without cached bytecode, every process that a test starts would compile Winery's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

simcord.Env._settle_internal = speedups.settling_promptly(simcord.Env._settle_internal)


def pytest_collection_finish():
    """Keep the garbage collector from walking through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def no_logged_errors(caplog):
    """The bot catches its own crashes, so only the log shows them. caplog.clear() allows one."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, caplog.text


@pytest.fixture(autouse=True)
def races_wait_for_their_cards(monkeypatch):
    """A busy machine must not turn a race's start into one that waits."""
    monkeypatch.setattr("winery.play.modes.race.cards.PATIENCE", 600)


@pytest.fixture(autouse=True)
def players_know_the_buttons(request, monkeypatch):
    """A tip would hide the last move's line, and a first hint would ask first."""
    if not request.node.get_closest_marker("newcomers"):
        monkeypatch.setattr("winery.data.players.settings.Player.knows", lambda *_: True)


@pytest.fixture(scope="session")
def solver():
    with Solver() as solver:
        # All tests use the same few player ids, who would use up their time on a slow machine.
        solver._seconds = TokenBucket(float("inf"), 1)
        solver.warmed.result()
        yield solver


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A folder that all the processes of this run share."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "shared"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def remembering_solver(solver, shared_folder, monkeypatch):
    """The real solver, which does not search again for an answer that another test has had."""
    monkeypatch.setattr(
        solver.worker, "run", speedups.remembering(solver.worker.run, shared_folder)
    )
    return solver


def pytest_generate_tests(metafunc):
    if (
        metafunc.definition.get_closest_marker("both_databases")
        and "database_url" in metafunc.fixturenames
    ):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """The path of a SQLite database that is migrated and has no rows."""
    path = tmp_path_factory.mktemp("template") / "winery.db"
    speedups.run_to_completion(speedups.migrate(f"sqlite:///{path}"))
    return path


@pytest.fixture(scope="session")
def postgresql_template():
    """The name of a PostgreSQL database that is migrated and has no rows."""
    postgres.require_server()
    name = speedups.run_to_completion(postgres.create_database())
    speedups.run_to_completion(speedups.migrate(f"{postgres.SERVER}/{name}"))
    yield name
    speedups.run_to_completion(postgres.drop_database(name))


@pytest.fixture
async def database_url(request, tmp_path):
    """An empty database, unless the test also uses `migrated_url`."""
    migrated = "migrated_url" in request.fixturenames
    if getattr(request, "param", "sqlite") == "sqlite":
        if migrated:
            shutil.copy(request.getfixturevalue("sqlite_template"), tmp_path / "winery.db")
        yield f"sqlite:///{tmp_path}/winery.db"
    else:
        template = [request.getfixturevalue("postgresql_template")] if migrated else []
        async with postgres.new_database(*template) as url:
            yield url


@pytest.fixture(scope="session")
def shared_statements():
    return speedups.SharedStatements()


@pytest.fixture
def migrated_url(database_url, shared_statements):
    """A database for tests that are not about storage.

    It is already migrated, reuses the SQL that earlier tests compiled, and is not synced to disk.
    """
    listeners = [
        (sa.Engine, "engine_connect", shared_statements.use_for),
        (sa.Pool, "connect", speedups.skip_syncs_to_disk),
    ]
    for listener in listeners:
        sa.event.listen(*listener)
    yield database_url
    for listener in listeners:
        sa.event.remove(*listener)


@pytest.fixture
async def room(migrated_url, remembering_solver, monkeypatch):
    # A busy machine must not turn an answer into a deferred one. `connected` keeps the real limit.
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 600)
    # simcord must be entered and left in one context, and pytest gives each half its own.
    room, wide_rows = Room(migrated_url, remembering_solver), watch_rows(monkeypatch)
    opened, done = asyncio.Event(), asyncio.Event()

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
    assert wide_rows == []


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
async def connected(discord, migrated_url, remembering_solver, monkeypatch):
    """The bot in this process, on a real socket to the loopback Discord."""
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    async with (
        open_database(migrated_url) as database,
        Winery(Services(database, remembering_solver)) as bot,
    ):
        running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: discord.shards or running.done())
        yield bot
    await running

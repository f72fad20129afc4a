"""Work that is the same in every test, done once. Nothing here replaces a real part."""

import asyncio
import hashlib
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS


def run_to_completion(coroutine):
    """Run a coroutine from a session fixture, without disturbing the current test's event loop."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def migrate(url):
    async with open_database(url):
        pass


class SharedStatements:
    """A cache of compiled SQL that outlives an engine.

    SQLAlchemy's keys begin with the dialect object, which is new for every engine, so this cache
    uses the dialect's name in its place.
    """

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        return self._compiled.get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        self._compiled[key[0].name, *key[1:]] = compiled

    def use_for(self, connection):
        connection.execution_options(compiled_cache=self)


def skip_syncs_to_disk(connection, _record):
    if "sqlite" in type(connection).__name__:
        connection.cursor().execute("PRAGMA synchronous = OFF")


def settling_promptly(settle):
    """Wrap simcord's wait for the bot to finish its work.

    simcord looks again only every 50 ms, and allows a starting bot only five seconds.
    """

    def wrapper(env, **options):
        return settle(env, **options | {"idle": 0.002, "timeout": None})

    return wrapper


def remembering(run_job, folder):
    """Wrap the solver worker's `run`, so that a question is searched once in a run of the tests.

    The answers are files, which all the test processes share. A remembered answer still waits for
    the worker to do a trivial job, so a test that stops the worker finds the solver stalled.
    """
    trivial_job = "solve", (deal(FORTRESS, 3), 1)

    def run(name, arguments):
        file = folder / hashlib.sha256(pickle.dumps((name, arguments))).hexdigest()
        with suppress(FileNotFoundError):
            answer = pickle.loads(file.read_bytes())
            run_job(*trivial_job)
            return answer
        answer = run_job(name, arguments)
        unfinished = folder / f"{os.getpid()}.part"
        unfinished.write_bytes(pickle.dumps(answer))
        unfinished.replace(file)
        return answer

    return run

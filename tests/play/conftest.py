from random import Random

import pytest

from tests.room import Clock
from winery.data.storage.database import open_database
from winery.play.runtime.club import Club


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def club(database_url, solver, clock):
    async with open_database(database_url) as database:
        yield Club(database, solver, clock, Random(1))

from random import Random

import pytest

from tests.room import Clock
from winery.data.storage.database import open_database
from winery.play.runtime.club import Club


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def club(migrated_url, remembering_solver, clock):
    async with open_database(migrated_url) as database:
        yield Club(database, remembering_solver, clock, Random(1))

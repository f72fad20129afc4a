from random import Random

import pytest

from tests.room import Clock
from winery.data.storage.database import open_database
from winery.play.runtime.services import Services


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def services(migrated_url, remembering_solver, clock):
    async with open_database(migrated_url) as database:
        yield Services(database, remembering_solver, clock, Random(1))

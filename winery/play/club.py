"""What every part of play shares: the database, the clock and the dice."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom

from winery.data.database import Database, open_database


@dataclass(frozen=True)
class Caller:
    """Whoever is asking."""

    id: int
    name: str


@dataclass(frozen=True)
class Club:
    database: Database
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    random: Random = field(default_factory=SystemRandom)

    def new_id(self) -> int:
        """Time then chance: ids sort by age, and an old button can never name a newer game."""
        return int(self.now().timestamp() * 1000) << 20 | self.random.getrandbits(20)


@asynccontextmanager
async def open_club(database_url: str) -> AsyncIterator[Club]:
    async with open_database(database_url) as database:
        yield Club(database)

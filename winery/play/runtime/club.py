"""What every part of play shares: the database, the solver, the clock and randomness."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom

from winery.data.storage.database import Database
from winery.data.storage.database import NotSaved as NotSaved
from winery.play.runtime.background import BackgroundQueue
from winery.solver.client import Solver


@dataclass(frozen=True)
class Caller:
    """Whoever is asking."""

    id: int
    name: str
    """As this server shows it."""
    server_id: int | None = None
    account_name: str = ""
    channel_id: int | None = None
    moderator: bool = False


@dataclass(frozen=True)
class Club:
    database: Database
    solver: Solver
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    random: Random = field(default_factory=SystemRandom)
    chores: BackgroundQueue = field(default_factory=BackgroundQueue)
    """Use `background`. This is the name that the argument was released under."""
    daily_seed: str = field(default="", repr=False)
    """If empty, the installation's own secret."""

    @property
    def background(self) -> BackgroundQueue:
        return self.chores

    def new_id(self) -> int:
        """The time in milliseconds, then 20 random bits, so ids sort by age and never recur."""
        return first_id_at(self.now()) | self.random.getrandbits(20)


def first_id_at(moment: datetime) -> int:
    return int(moment.timestamp() * 1000) << 20

"""What all of `play` shares: the database, the solver, the clocks and randomness."""

import time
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
    """The player who is asking, and where they are."""

    id: int
    name: str
    """As this server shows it."""
    server_id: int | None = None
    account_name: str = ""
    channel_id: int | None = None
    moderator: bool = False


@dataclass(frozen=True)
class Club:
    """The services of one running bot. Tests pass their own clocks and randomness."""

    database: Database
    solver: Solver
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    random: Random = field(default_factory=SystemRandom)
    background: BackgroundQueue = field(default_factory=BackgroundQueue)
    daily_seed: str = field(default="", repr=False)
    """If empty, the installation's own secret."""
    monotonic: Callable[[], float] = time.monotonic
    """Seconds for rate limits, which must not notice when the host's clock is corrected."""

    def new_id(self) -> int:
        """The time in milliseconds, then 20 random bits, so ids sort by age and never recur."""
        return first_id_at(self.now()) | self.random.getrandbits(20)


def first_id_at(moment: datetime) -> int:
    return int(moment.timestamp() * 1000) << 20

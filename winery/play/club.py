"""What every part of play shares: the database, the solver, the clock and the dice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom

from winery.data.database import Database
from winery.play.chores import Chores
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
    chores: Chores = field(default_factory=Chores)
    daily_seed: str = field(default="", repr=False)
    """If empty, the installation's own secret."""

    def new_id(self) -> int:
        """Time then chance: ids sort by age, and an old button can never name a newer game."""
        return int(self.now().timestamp() * 1000) << 20 | self.random.getrandbits(20)

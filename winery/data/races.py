"""Races. Each racer's game is an ordinary stored game that names its race."""

from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum

import sqlalchemy as sa

from winery.data.database import Connection, put
from winery.data.tables import races


class Stage(StrEnum):
    LOBBY = "lobby"
    RUNNING = "running"
    """From the start of the countdown."""
    FINISHED = "finished"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Race:
    id: int
    code: str
    rules: str
    difficulty: str | None
    minutes: int | None
    """Fewest moves within this long; None for first to finish."""
    wakes_at: datetime | None
    """When time alone will next change it."""
    stage: str = Stage.LOBBY
    starts_at: datetime | None = None
    rematch_id: int | None = None
    revision: int = 0


async def load_race(connection: Connection, race_id: int, *, lock: bool = False) -> Race | None:
    query = sa.select(races).filter_by(id=race_id)
    row = (await connection.execute(query.with_for_update() if lock else query)).first()
    return Race(**row._asdict()) if row else None


async def save_race(connection: Connection, race: Race) -> None:
    await put(connection, races, asdict(race))


async def race_with_code(connection: Connection, code: str) -> int | None:
    query = sa.select(sa.func.max(races.c.id)).where(races.c.code == code)
    race_id: int | None = await connection.scalar(query)
    return race_id


async def races_due(connection: Connection, now: datetime) -> list[int]:
    return list(await connection.scalars(sa.select(races.c.id).where(races.c.wakes_at <= now)))

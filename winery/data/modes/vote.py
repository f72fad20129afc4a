"""Each voter's latest ballot in a co-op game that is played by vote."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import ballots

_CLOSED = sa.select(ballots.c.game_id).where(ballots.c.closes_at <= sa.bindparam("now")).distinct()


@dataclass(frozen=True)
class Ballot:
    game_id: int
    player_id: int
    round: int
    choice: str
    cast_at: datetime
    closes_at: datetime | None
    """When its round is counted. None once it has been."""


async def load_ballots(connection: Connection, game_id: int, since: datetime) -> list[Ballot]:
    """Return the ballots cast after `since` or not yet counted, the earliest first."""
    wanted = sa.or_(ballots.c.cast_at > since, ballots.c.closes_at.is_not(None))
    query = sa.select(ballots).filter_by(game_id=game_id).where(wanted).order_by(ballots.c.cast_at)
    return [Ballot(**row._asdict()) for row in await connection.execute(query)]


async def save_ballot(connection: Connection, ballot: Ballot) -> None:
    await put(connection, ballots, vars(ballot))


async def mark_counted(connection: Connection, game_id: int, before_round: int) -> None:
    old = ballots.update().filter_by(game_id=game_id).where(ballots.c.round < before_round)
    await connection.execute(old.values(closes_at=None))


async def games_to_count(connection: Connection, now: datetime) -> list[int]:
    return list(await connection.scalars(_CLOSED, {"now": now}))

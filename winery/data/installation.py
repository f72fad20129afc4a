"""What an installation remembers about itself, and what it must not do twice."""

from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put, put_once, upsert
from winery.data.tables import done_once, facts, games, outages


async def read_fact(connection: Connection, name: str) -> str | None:
    return (await connection.scalars(sa.select(facts.c.value).filter_by(name=name))).first()


async def write_fact(connection: Connection, name: str, value: str) -> None:
    await put(connection, facts, {"name": name, "value": value})


async def write_fact_once(connection: Connection, name: str, value: str) -> str:
    """Store the value unless the fact already has one, and return whichever is stored."""
    await put_once(connection, facts, name=name, value=value)
    return await read_fact(connection, name) or value


async def count_players_and_games(connection: Connection, first_game_id: int) -> tuple[int, int]:
    """Count the games from this id on, and the players who began them."""
    counts = sa.select(sa.func.count(games.c.owner_id.distinct()), sa.func.count())
    players, dealt = (await connection.execute(counts.where(games.c.id >= first_game_id))).one()
    return players, dealt


class Outage(NamedTuple):
    """A time when the bot was not running."""

    began_at: datetime
    ended_at: datetime


async def load_outages(connection: Connection) -> list[Outage]:
    return [Outage(*row) for row in await connection.execute(sa.select(outages))]


async def save_outage(connection: Connection, outage: Outage) -> None:
    await put(connection, outages, outage._asdict())


async def forget_outage_at(connection: Connection, moment: datetime) -> bool:
    """Delete any outage that holds this moment, and return whether there was one."""
    holding = outages.delete().where(outages.c.began_at <= moment, outages.c.ended_at > moment)
    return (await connection.execute(holding)).rowcount > 0


NEVER = datetime(9000, 1, 1, tzinfo=UTC)


async def claim(connection: Connection, key: str, now: datetime, until: datetime) -> bool:
    """Take a key until the given time. Returns True to only one caller, across all processes."""
    insert = upsert(connection, done_once).values(key=key, expires_at=until)
    taken = insert.on_conflict_do_update(
        index_elements=["key"], set_={"expires_at": until}, where=done_once.c.expires_at <= now
    )
    return await connection.scalar(taken.returning(done_once.c.key)) is not None


async def move_expiry(connection: Connection, key: str, old: datetime, new: datetime) -> None:
    """Change when a claim expires, unless another has taken its place."""
    held = done_once.update().filter_by(key=key, expires_at=old)
    await connection.execute(held.values(expires_at=new))


async def forget_expired(connection: Connection, now: datetime) -> None:
    await connection.execute(done_once.delete().where(done_once.c.expires_at <= now))

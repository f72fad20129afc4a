"""What an installation remembers about itself, and how much it is used."""

import sqlalchemy as sa

from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import facts, games


async def read_fact(connection: Connection, name: str) -> str | None:
    value: str | None = await connection.scalar(
        sa.select(facts.c.value).where(facts.c.name == name)
    )
    return value


async def write_fact(connection: Connection, name: str, value: str) -> None:
    await put(connection, facts, {"name": name, "value": value})


async def write_fact_once(connection: Connection, name: str, value: str) -> str:
    """The stored value, which is this one unless another came first."""
    insert = upsert(connection, facts).values(name=name, value=value)
    await connection.execute(insert.on_conflict_do_nothing())
    return await read_fact(connection, name) or value


async def count_players_and_games(connection: Connection, first_game_id: int) -> tuple[int, int]:
    """Count the games from this id on, and the players who began them."""
    counts = sa.select(sa.func.count(games.c.owner_id.distinct()), sa.func.count())
    players, dealt = (await connection.execute(counts.where(games.c.id >= first_game_id))).one()
    return players, dealt

"""The times when the bot was not running."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import outages


class Outage(NamedTuple):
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

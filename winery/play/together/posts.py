"""Keeping a public message in step with what it follows."""

from datetime import datetime, timedelta

from winery.data.database import Connection
from winery.data.posts import mark_behind

PACE = timedelta(seconds=2)
"""How long changes gather before one edit shows them all, well inside Discord's rate limits."""


async def changed(connection: Connection, post_id: int, revision: int, now: datetime) -> None:
    await mark_behind(connection, post_id, revision, now + PACE)

"""Keeping a button that is pressed twice from posting twice."""

from datetime import timedelta

from winery.data.done_once import claim
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes.base import Seat
from winery.play.runtime.club import Club

_AGAIN_AFTER = timedelta(hours=1)
"""Not for ever, since the first message may have been lost or deleted."""


async def only_once(connection: Connection, seat: Seat, what: str, otherwise: str) -> None:
    """Once for a game in a channel. `otherwise` is the refusal."""
    key = f"{what} {seat.game.id} {seat.caller.channel_id}"
    if not await claim(connection, key, seat.now, seat.now + _AGAIN_AFTER):
        raise Refusal(otherwise)


async def share_once(club: Club, seat: Seat) -> None:
    async with club.database.write() as connection:
        await only_once(connection, seat, "share", "You have shared that here already.")

"""Keeping a button that is pressed twice from posting twice."""

from datetime import timedelta

from winery.data.done_once import claim
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes.base import Seat
from winery.play.runtime.club import Club

_AGAIN_AFTER = timedelta(hours=1)
"""A repeat is allowed after this long, since the first message may have been lost or deleted."""


async def only_once(connection: Connection, seat: Seat, what: str, refusal: str) -> None:
    """Refuses if `what` has been done lately for this game in this channel."""
    key = f"{what} {seat.game.id} {seat.caller.channel_id}"
    if not await claim(connection, key, seat.now, seat.now + _AGAIN_AFTER):
        raise Refusal(refusal)


async def share_once(club: Club, seat: Seat) -> None:
    async with club.database.write() as connection:
        await only_once(connection, seat, "share", "You have shared that here already.")

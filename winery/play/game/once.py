"""Keeping a button that is pressed twice from posting twice."""

from datetime import timedelta

from winery.data.installation import claim, prolong
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes.base import Seat
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_UNTIL_POSTED = timedelta(seconds=15)
"""If the message has not arrived by then, it is taken to be lost."""
_AGAIN_AFTER = timedelta(hours=1)
"""It may be posted again after this long, since the message may have been deleted."""


async def only_once(connection: Connection, seat: Seat, what: str, refusal: str) -> None:
    """Refuse if `what` has been posted lately for this game in this channel, or is about to be."""
    key = _prefix(seat.caller, seat.game.id) + what
    if not await claim(connection, key, seat.now, seat.now + _UNTIL_POSTED):
        raise Refusal(refusal)


async def confirm_posted(services: Services, caller: Caller, game_id: int) -> None:
    """Record that a press on this game has been answered with a public message."""
    now = services.now()
    async with services.database.write() as connection:
        expiring = now, now + _UNTIL_POSTED
        await prolong(connection, _prefix(caller, game_id), expiring, now + _AGAIN_AFTER)


def _prefix(caller: Caller, game_id: int) -> str:
    return f"{game_id} {caller.channel_id} "


async def share_once(services: Services, seat: Seat) -> None:
    async with services.database.write() as connection:
        await only_once(connection, seat, "share", tr("You have shared that here already."))

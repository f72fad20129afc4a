"""Keeping a button that is pressed twice from posting or dealing twice."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from winery.data.installation import claim, move_expiry
from winery.data.posts import load_post
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.modes.base import Seat
from winery.play.players.fingerprints import sign
from winery.play.runtime.services import Services
from winery.words import tr

_UNTIL_POSTED = timedelta(seconds=15)
"""If the message has not arrived by then, it is taken to be lost."""
_AGAIN_AFTER = timedelta(hours=1)
"""It may be posted again after this long, since the message may have been deleted."""
_DOUBLE_TAP = timedelta(seconds=3)
_HELD: ContextVar[tuple[str, datetime] | None] = ContextVar("held", default=None)
"""The key and expiry of the claim that this interaction has taken. Each has a task of its own."""
ON_THE_TABLE = tr("The next game is on the table already, below.")


async def _claim_to_post(connection: Connection, key: str, now: datetime) -> bool:
    if is_first := await claim(connection, key, now, now + _UNTIL_POSTED):
        _HELD.set((key, now + _UNTIL_POSTED))
    return is_first


async def settle_claim(services: Services, *, posted: bool) -> None:
    """Keep this interaction's claim if its public message has arrived, and release it if not."""
    if held := _HELD.get():
        async with services.database.write() as connection:
            await move_expiry(connection, *held, services.now() + posted * _AGAIN_AFTER)


async def only_once(connection: Connection, seat: Seat, what: str, refusal: str) -> None:
    """Refuse if `what` has been posted lately for this game in this channel, or is about to be."""
    key = f"{seat.game.id} {seat.caller.channel_id} {what}"
    if not await _claim_to_post(connection, key, seat.now):
        raise Refusal(refusal)


async def is_to_be_posted(connection: Connection, post_id: int, now: datetime) -> bool:
    """Whether a post has no message, and none on its way. If so, the caller is to send it."""
    post = await load_post(connection, post_id)
    return not (post and post.message_id) and await _claim_to_post(connection, str(post_id), now)


async def share_once(services: Services, seat: Seat) -> None:
    async with services.database.write() as connection:
        await only_once(connection, seat, "share", tr("You have shared that here already."))


@asynccontextmanager
async def dealing_once(services: Services, player_id: int, button: str) -> AsyncIterator[None]:
    """Refuse the second tap of a double tap on a button that deals, unless the first dealt none."""
    key, until = sign(button, player_id), services.now() + _DOUBLE_TAP
    async with services.database.write() as connection:
        if not await claim(connection, key, services.now(), until):
            raise Refusal(ON_THE_TABLE)
    try:
        yield
    except Refusal:
        async with services.database.write() as connection:
            await move_expiry(connection, key, until, services.now())
        raise

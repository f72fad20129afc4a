"""The one way to have something sent that no interaction is waiting for.

`enqueue` stores a `Send` in the transaction that makes it necessary. `winery.bot.sending.sender`
then claims it and delivers it. It is tried again until Discord takes it or refuses it for good.
"""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import ClassVar

from winery.data.sending import outbox
from winery.data.sending.outbox import Pending
from winery.data.storage.database import Connection
from winery.play.runtime.club import Club

LEASE = timedelta(seconds=15)
"""How long a claim lasts unless it is renewed. After a kill, the send is due again this soon."""
LONGEST_WAIT = timedelta(minutes=15)
"""Before any next try, even if Discord asks for more."""
_HORIZON = 2 * LONGEST_WAIT
_LONGEST_BACK_OFF = 300
"""Seconds."""
_MOST_TRIES = 300
"""About a day's worth."""


class Priority(IntEnum):
    URGENT = 0
    """People are watching a race or a vote."""
    NORMAL = 1
    LOW = 2


@dataclass(frozen=True)
class Send:
    """Its fields are whole numbers or strings that identify it; two equal sends become one.

    They must name the occasion too, such as a race or a day, or Discord takes it for a repeat.
    It holds no text: what it says is read from the database when it is delivered.
    """

    kind: ClassVar[str]
    """It is stored, so it never changes."""
    priority: ClassVar[Priority] = Priority.NORMAL

    @property
    def subject(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))


async def enqueue(
    connection: Connection, send: Send, due_at: datetime, priority: Priority | None = None
) -> None:
    """`due_at` must be within minutes. For anything later, let a timed job enqueue it then."""
    player_id = getattr(send, "player_id", None)
    priority = send.priority if priority is None else priority
    await outbox.add(connection, Pending(send.kind, send.subject, player_id, priority, 0, due_at))


async def cancel(connection: Connection, send: Send) -> None:
    """One that has been tried stays, since that try may yet take effect and need correcting."""
    await outbox.cancel_untried(connection, send.kind, send.subject)


async def end_back_off(connection: Connection, send: Send, now: datetime) -> None:
    """It stays claimed for one lease, since a try may be under way."""
    await outbox.bring_forward(connection, send.kind, send.subject, now + LEASE)


async def due(club: Club, most: int, without: Collection[str] = ()) -> list[Pending]:
    async with club.database.read() as connection:
        return await outbox.due(connection, club.now(), club.now() + _HORIZON, most, without)


async def claim(
    club: Club, most: int, wanted: Callable[[Pending], bool], without: Collection[str]
) -> list[Pending]:
    """Take due sends for this process, except those of the kinds in `without`.

    `wanted` is asked of each, the most urgent first.
    """
    if most < 1 or not await due(club, 1, without):
        return []
    now = club.now()
    async with club.database.write() as connection:
        sends = await outbox.due(connection, now, now + _HORIZON, most, without, lock=True)
        return [
            await outbox.claim(connection, one, now, now + LEASE) for one in sends if wanted(one)
        ]


async def renew(club: Club, claimed: Iterable[Pending]) -> None:
    async with club.database.write() as connection:
        for send in list(claimed):
            await outbox.extend(connection, send, club.now() + LEASE)


async def finish(club: Club, claimed: Pending) -> None:
    async with club.database.write() as connection:
        await outbox.finish(connection, claimed)


async def retry_later(club: Club, claimed: Pending, least_seconds: float = 0) -> None:
    """The wait doubles with each try."""
    if claimed.tries >= _MOST_TRIES:
        await finish(club, claimed)
        return
    seconds = max(min(2**claimed.tries, _LONGEST_BACK_OFF), least_seconds)
    async with club.database.write() as connection:
        wait = min(timedelta(seconds=seconds), LONGEST_WAIT)
        await outbox.put_off(connection, claimed, club.now() + wait)

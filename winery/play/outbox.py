"""The one way to have something sent that no interaction is waiting for.

`enqueue` stores a `Send` in the transaction that makes it necessary. `winery.bot.outbox.sender`
then claims it and delivers it. It is tried again until Discord takes it or refuses it for good.
"""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import ClassVar

from winery.data import outbox
from winery.data.outbox import Pending
from winery.data.players.settings import load_player, update_if_stored
from winery.data.storage.database import Connection
from winery.play.runtime.services import Services

LEASE = timedelta(seconds=15)
"""How long a claim lasts unless it is renewed. After a kill, the send is due again this soon."""
LONGEST_WAIT = timedelta(minutes=15)
"""The most time between two tries, even if Discord asks for more."""
_HORIZON = 2 * LONGEST_WAIT
_LONGEST_BACK_OFF_SECONDS = 300
_MOST_TRIES = 300
"""About a day's worth."""


class Priority(IntEnum):
    URGENT = 0
    """People are watching a race or a vote."""
    NORMAL = 1
    LOW = 2


@dataclass(frozen=True)
class Send:
    """Something to send, identified by its fields, which are whole numbers or strings.

    Two equal sends become one, so the fields must name the occasion too, such as a race or a day.
    It holds no text: what it says, and where, is read from the database when it is delivered.
    """

    kind: ClassVar[str]
    """The name that it is stored under, which must never change."""
    priority: ClassVar[Priority] = Priority.NORMAL

    @property
    def subject(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))


async def enqueue(
    connection: Connection, send: Send, due_at: datetime, priority: Priority | None = None
) -> None:
    """Store a send that is due within minutes. For anything later, use a timed job."""
    player_id = getattr(send, "player_id", None)
    priority = send.priority if priority is None else priority
    await outbox.add(connection, Pending(send.kind, send.subject, player_id, priority, 0, due_at))


async def due(services: Services, most: int, without: Collection[str] = ()) -> list[Pending]:
    now = services.now()
    async with services.database.read() as connection:
        return await outbox.due(connection, now, now + _HORIZON, most, without)


async def claim(
    services: Services, most: int, wanted: Callable[[Pending], bool], without: Collection[str]
) -> list[Pending]:
    """Take due sends for this process, except those of the kinds in `without`.

    `wanted` is asked of each, the most urgent first.
    """
    if most < 1 or not await due(services, 1, without):
        return []
    now = services.now()
    async with services.database.write() as connection:
        sends = await outbox.due(connection, now, now + _HORIZON, most, without, lock=True)
        return [
            await outbox.claim(connection, one, now, now + LEASE) for one in sends if wanted(one)
        ]


async def renew(services: Services, claimed: Iterable[Pending]) -> None:
    async with services.database.write() as connection:
        for send in list(claimed):
            await outbox.extend(connection, send, services.now() + LEASE)


async def settle(services: Services, claimed: Pending, least_wait: float | None) -> None:
    """End a try. With a `least_wait` in seconds it failed, and the wait doubles with each try."""
    async with services.database.write() as connection:
        if least_wait is None or claimed.tries >= _MOST_TRIES:
            await outbox.finish(connection, claimed)
        else:
            seconds = max(min(2**claimed.tries, _LONGEST_BACK_OFF_SECONDS), least_wait)
            wait = min(timedelta(seconds=seconds), LONGEST_WAIT)
            await outbox.put_off(connection, claimed, services.now() + wait)


@dataclass(frozen=True)
class OpenDm(Send):
    """Opens a DM channel ahead of an urgent DM, as channels can only be opened one at a time."""

    kind = "open dm"
    player_id: int


async def dm_channel_of(services: Services, player_id: int) -> int | None:
    async with services.database.read() as connection:
        return (await load_player(connection, player_id)).dm_channel_id


async def keep_dm_channel(services: Services, player_id: int, channel_id: int) -> None:
    async with services.database.write() as connection:
        await update_if_stored(connection, player_id, dm_channel_id=channel_id)

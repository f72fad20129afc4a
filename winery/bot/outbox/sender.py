"""Delivering the outbox: many sends side by side, under one budget, the urgent first."""

import asyncio
import json
import logging
import math
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

import discord

from winery.bot.outbox import failures
from winery.data.outbox import Pending
from winery.play import outbox
from winery.play.outbox import Send
from winery.play.runtime.services import NotSaved, Services
from winery.token_bucket import TokenBucket

log = logging.getLogger(__name__)

TICK = 0.25
"""Seconds between looks at the outbox."""
REQUESTS_A_SECOND = 40
"""Discord allows a bot 50. The rest is for discord.py's own retries and for handlers."""
_DM_PAUSE = 60
"""Seconds for which no DM is sent, once Discord has said that they come too fast."""

_Send = TypeVar("_Send", bound=Send)


@dataclass(frozen=True)
class Delivery:
    """One try at one send."""

    sender: "Sender"
    client: discord.Client
    services: Services
    pending: Pending

    @property
    def first_tried_at(self) -> datetime:
        return self.pending.first_tried_at or self.services.now()


Deliverer = Callable[[Delivery, _Send], Awaitable[None]]


class _Kind(NamedTuple):
    send_type: type[Send]
    deliver: Deliverer[Any]
    cost: int


_KINDS: dict[str, _Kind] = {}
_BULK_DMS: set[str] = set()


def delivers(
    send_type: type[_Send], *, cost: int = 1, is_bulk_dm: bool = False
) -> Callable[[Deliverer[_Send]], Deliverer[_Send]]:
    """Register the function that delivers this type of send, in about `cost` requests.

    If it returns, or Discord refuses for good, the send is finished. Any other error means another
    try later. It may run again after a kill, so it creates messages only through `messages`.
    Bulk DMs are spread out, since Discord takes a bot that sends many at once for a spammer.
    """

    def declare(deliver: Deliverer[_Send]) -> Deliverer[_Send]:
        _KINDS[send_type.kind] = _Kind(send_type, deliver, cost)
        if is_bulk_dm:
            _BULK_DMS.add(send_type.kind)
        return deliver

    return declare


class Sender:
    """Starts a task for each send that is due, within a budget of requests.

    The budget limits how fast tries begin, not how many wait, so a slow one holds up no other.
    `share` is this process's part of it, where several use one token.
    """

    def __init__(self, client: discord.Client, services: Services, share: float = 1) -> None:
        self.client, self.services = client, services
        self.tries: dict[asyncio.Task[None], Pending] = {}
        """The tries that are under way."""
        self.opening_a_dm = asyncio.Lock()
        self._paused_until = self._dms_paused_until = -math.inf
        self._bulk_dms = TokenBucket(most=3, a_second=share / 2)
        self._requests_a_tick = REQUESTS_A_SECOND * TICK * share
        self._budget = 0.0
        self._renewed_at = services.monotonic()

    @property
    def is_paused(self) -> bool:
        return self.services.monotonic() < self._paused_until

    def pause_if_told(self, error: Exception) -> None:
        """Pause everything if this address is banned, or every DM if they come too fast."""
        now = self.services.monotonic()
        if seconds := failures.seconds_banned(error):
            self._paused_until = max(self._paused_until, now + seconds)
        elif failures.code(error) == failures.DMS_TOO_FAST:
            self._dms_paused_until = now + _DM_PAUSE

    def check_dms_may_go(self) -> None:
        pause = max(self._paused_until, self._dms_paused_until) - self.services.monotonic()
        if pause > 0:
            raise discord.RateLimited(pause)

    async def start_due(self) -> int:
        """Start a task for each due send, and return how many. Call it every `TICK`."""
        await self._renew_claims()
        if self.is_paused:
            return 0
        self._budget = min(self._budget, 0) + self._requests_a_tick
        under_way, now = {pending.key for pending in self.tries.values()}, self.services.monotonic()

        def must_wait() -> Collection[str]:
            is_too_soon = now < self._dms_paused_until or self._bulk_dms.is_spent(0, now)
            return _BULK_DMS if is_too_soon else ()

        def fits(pending: Pending) -> bool:
            if self._budget <= 0 or pending.key in under_way or pending.kind in must_wait():
                return False
            self._budget -= _KINDS[pending.kind].cost if pending.kind in _KINDS else 1
            self._bulk_dms.spend(0, pending.kind in _BULK_DMS, now)
            return True

        claimed = await outbox.claim(self.services, math.ceil(self._budget), fits, must_wait())
        for pending in claimed:
            task = asyncio.create_task(self._try(pending))
            self.tries[task] = pending
            task.add_done_callback(self.tries.pop)
        return len(claimed)

    async def _renew_claims(self) -> None:
        now = self.services.monotonic()
        if now - self._renewed_at > outbox.LEASE.total_seconds() / 3:
            self._renewed_at = now
            if self.tries:
                await outbox.renew(self.services, self.tries.values())

    async def _try(self, pending: Pending) -> None:
        try:
            await outbox.settle(self.services, pending, await self._deliver(pending))
        except NotSaved as error:  # The claim runs out, and the send is then tried again.
            log.warning("The outcome of “%s” was not saved: %s", pending.kind, error)

    async def _deliver(self, pending: Pending) -> float | None:
        """Try a send. Return the least seconds before another try, or None if it is finished."""
        try:
            kind = _KINDS[pending.kind]
            delivery = Delivery(self, self.client, self.services, pending)
            await kind.deliver(delivery, kind.send_type(**json.loads(pending.subject)))
        except failures.UNDELIVERED as error:
            self.pause_if_told(error)
            failures.report(f"Discord did not take “{pending.kind}”", error)
            if failures.is_temporary(error):
                return error.retry_after if isinstance(error, discord.RateLimited) else 0
        except Exception:
            log.exception("“%s” failed, and will be tried again", pending.kind)
            return 0
        return None

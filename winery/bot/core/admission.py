"""Limits on interactions, for a player, a place and everyone, and waiting for them at a stop."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from winery.engine.errors import Refusal
from winery.token_bucket import TokenBucket
from winery.words import tr

MOST_IN_FLIGHT = 200
"""For one place, which is a server or a DM. It is about a second's work.

All places together have twice as many, and none may hold more than are left free. So one whose
replies are stuck at Discord leaves room for the others.
"""
MOST_FOR_A_PLAYER = 6
"""More than the quickest player has under way at once, and a small share of the total."""
_SPACING = 0.2
"""The longest delay, with `DEFER_AFTER`, must stay well under Discord's three seconds."""


class TooMuchAtOnce(Refusal):
    def __init__(self) -> None:
        super().__init__(tr("You have asked for a lot of replays or files; try again in a minute."))


class Admission:
    def __init__(self) -> None:
        self.in_flight = 0
        self.closing = False
        self._taps = TokenBucket(most=600, a_second=10)
        self._under_way = Counter[int]()
        self._in_place = Counter[int]()
        self._slow_work = TokenBucket(most=8, a_second=1 / 15)
        self._busy_replies = TokenBucket(most=10, a_second=1)
        self._doing_slow_work: set[int] = set()

    def why_not(self, player: int, place: int, now: float) -> str | None:
        """The sentence that turns this interaction away, if any. `now` is monotonic."""
        if self.closing:
            return tr("I am restarting. Nothing was changed; try again in a few seconds.")
        if self._in_place[place] >= 2 * MOST_IN_FLIGHT - self.in_flight:
            return tr("I am very busy just now. Nothing was changed; please try again.")
        if self._taps.is_spent(player, now) or self._under_way[player] >= MOST_FOR_A_PLAYER:
            return tr("That is faster than anyone plays. Give me a moment, then carry on.")
        self._taps.spend(player, 1, now)
        return None

    def should_send_busy_reply(self, player: int, now: float) -> bool:
        """A busy reply is a request to Discord too, so a player who floods the bot gets few."""
        if self._busy_replies.is_spent(player, now):
            return False
        self._busy_replies.spend(player, 1, now)
        return True

    def delay(self, player: int) -> float:
        """Seconds to hold back a player's third interaction at once, and any more."""
        return _SPACING * max(0, self._under_way[player] - 2)

    @contextmanager
    def answering(self, player: int, place: int) -> Iterator[None]:
        self.in_flight += 1
        self._under_way[player] += 1
        self._in_place[place] += 1
        try:
            yield
        finally:
            self.in_flight -= 1
            for counts, key in ((self._under_way, player), (self._in_place, place)):
                counts[key] -= 1
                if not counts[key]:
                    del counts[key]

    @contextmanager
    def slow_work(self, player: int, now: float) -> Iterator[None]:
        """For a replay, a chart or a download. A player gets one at a time, and only so many."""
        if player in self._doing_slow_work or self._slow_work.is_spent(player, now):
            raise TooMuchAtOnce
        self._slow_work.spend(player, 1, now)
        self._doing_slow_work.add(player)
        try:
            yield
        finally:
            self._doing_slow_work.remove(player)

    async def close(self, seconds: float) -> None:
        """Admit no more, and wait at most this long for those under way."""
        self.closing = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.in_flight:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)

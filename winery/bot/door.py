"""Who is let in: limits on one player and on everyone, and the wait for those inside to finish."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from winery.allowance import Allowance

MOST_INSIDE = 200
"""About a second's work, so that whoever is let in is answered in time."""


class Door:
    def __init__(self) -> None:
        self.inside = 0
        self.closing = False
        self._taps = Allowance(most=600, a_second=10)

    def why_not(self, player: int, now: float) -> str | None:
        if self.closing:
            return "I am restarting. Nothing was changed; try again in a few seconds."
        if self.inside >= MOST_INSIDE:
            return "I am very busy just now. Nothing was changed; please try again."
        if self._taps.is_spent(player, now):
            return "That is faster than anyone plays. Give me a moment, then carry on."
        self._taps.spend(player, 1, now)
        return None

    @contextmanager
    def visit(self) -> Iterator[None]:
        self.inside += 1
        try:
            yield
        finally:
            self.inside -= 1

    async def close(self, seconds: float) -> None:
        """Let nobody else in, and wait at most this long for those inside."""
        self.closing = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.inside:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)

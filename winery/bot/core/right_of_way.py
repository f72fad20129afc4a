"""A replay's thread stands aside while taps are handled.

Otherwise a tap would wait for the GIL again after each of its dozens of queries.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

_LONGEST_PAUSE = 0.02
"""Seconds, so that a replay gets drawn however busy the bot is."""


class RightOfWay:
    def __init__(self) -> None:
        self._claims, self._clear = 0, Event()
        self._clear.set()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self._claims += 1
        self._clear.clear()
        try:
            yield
        finally:
            self._claims -= 1
            if not self._claims:
                self._clear.set()

    def give_way(self) -> None:
        self._clear.wait(_LONGEST_PAUSE)


TAPS = RightOfWay()

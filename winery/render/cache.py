"""A cache of recently drawn files, so that a repeated request does not draw its file again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock


class FileCache:
    """A cache that holds at most `room` bytes, and drops the least recently used file first."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, Lock()
        self._files = OrderedDict[Hashable, bytes]()

    def get(self, key: Hashable, draw: Callable[[], bytes]) -> bytes:
        """Return the file, drawing it if need be. The lock keeps two threads from both doing so."""
        with self._lock:
            if key in self._files:
                self._files.move_to_end(key)
                return self._files[key]
            self._files[key] = data = draw()
            while sum(map(len, self._files.values())) > self._room:
                self._files.popitem(last=False)
            return data

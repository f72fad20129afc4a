"""The files drawn most recently, so that none is drawn twice running."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock


class Recent:
    """Holds at most `room` bytes of files, and drops the least recently used first."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, Lock()
        self._files = OrderedDict[Hashable, bytes]()

    def get(self, key: Hashable, draw: Callable[[], bytes]) -> bytes:
        """One caller draws at a time, so a second who wants the same file finds it ready."""
        with self._lock:
            if key in self._files:
                self._files.move_to_end(key)
                return self._files[key]
            self._files[key] = data = draw()
            while sum(map(len, self._files.values())) > self._room:
                self._files.popitem(last=False)
            return data

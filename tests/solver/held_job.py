"""Holds the worker process in the middle of a job, so that a test need not race it."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from winery.solver.kernel import memory


@dataclass(frozen=True)
class HeldNumbers:
    """Deal numbers for `decide_deals`, which reads them in the worker once the job has started.

    The first reading waits until the job is interrupted, or `folder` is emptied.
    """

    folder: Path
    numbers: range

    def __iter__(self):
        starts = len(self.workers())
        (started := self.folder / f"{starts}-{os.getpid()}").touch()
        while not starts and started.exists() and not memory._pause_wanted.is_set():
            time.sleep(0.005)
        return iter(self.numbers)

    def workers(self):
        """The process id of the worker, for each time that the job has started."""
        return [int(path.name.split("-")[1]) for path in sorted(self.folder.iterdir())]

    def release(self):
        for path in self.folder.iterdir():
            path.unlink()

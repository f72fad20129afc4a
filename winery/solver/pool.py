"""Runs a long list of jobs on several worker processes."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

from winery.solver.client import Solver

_JOBS_AHEAD = 8
"""How many jobs a worker may be given before their answers are wanted."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    name: str, jobs: Iterable[tuple[object, ...]], workers: int
) -> Generator[Any, None, None]:
    """The answer for each job's arguments, in order. A worker starts only if it has a job."""
    solvers: list[Solver] = []
    waiting: deque[Future[Any]] = deque()
    with ExitStack() as stack:
        for arguments in jobs:
            if len(solvers) < workers:
                solvers.append(solver := stack.enter_context(Solver()))
            else:
                solver = min(solvers, key=lambda one: one.waiting)
            waiting.append(solver.submit(name, *arguments))
            if len(waiting) > _JOBS_AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

"""Runs a long list of jobs on several worker processes."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from winery.solver.client import Solver

_JOBS_AHEAD = 8
"""How many jobs a worker may be given before their answers are wanted."""
_OWN_BYTES, _WORKER_BYTES = 100_000_000, 400_000_000
_OWN_GROUPS, _ALL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Return how many workers fit within any limits on a container's CPU and memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for group in _control_groups():
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(quota // period)
        for memory in _numbers(group, "memory.max", "memory.limit_in_bytes"):
            limits.append((memory - _OWN_BYTES) // _WORKER_BYTES)
    return max(1, min(limits))


def _control_groups() -> Iterator[Path]:
    """Yield the folders of this process's cgroups, of version 1 or 2, and of their parents."""
    for line in _read(_OWN_GROUPS).splitlines():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        yield from (_ALL_GROUPS / controllers / folder for folder in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """Return the limits in these files. "max" and -1 mean no limit, and are left out."""
    return [int(word) for file in files for word in _read(group / file).split() if word.isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def run_jobs(
    name: str, jobs: Iterable[tuple[object, ...]], workers: int
) -> Generator[Any, None, None]:
    """Yield the answer for each job's arguments, in order. A worker starts only if it has a job."""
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

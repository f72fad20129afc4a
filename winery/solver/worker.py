"""The worker process: reads pickled jobs from its input and writes their answers to its output.

One job runs at a time. A request of True or False pauses it, at once or after the search under
way. It then answers `Interrupted`, and waits in its thread until the same job is sent again.
The process ends when its input closes, so it cannot outlive the bot.
"""

import ctypes
import mmap
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from threading import Event, Thread

from winery.solver.answers import Interrupted

Job = tuple[str, tuple[object, ...]]
_NODES_KEPT = 100_000
"""Most searches store no more."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which then stops us.
    if sys.platform != "win32":
        os.nice(5)  # The bot's answers to players' moves come first.
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    from winery.solver.kernel import pausing
    from winery.solver.kernel.jobs import JOBS

    paused: list[tuple[Job, Event]] = []

    def reply(answer: object) -> None:
        with suppress(BrokenPipeError):
            pickle.dump(answer, answers)
            answers.flush()

    def wait_for_turn(job: Job) -> None:
        paused.append((job, turn := Event()))
        reply(Interrupted())
        turn.wait()

    def work(job: Job) -> None:
        pausing.wait_for_turn.set(partial(wait_for_turn, job))
        try:
            answer = JOBS[job[0]](*job[1])
            _give_back_memory()
            reply(answer)
        except Exception:
            reply(RuntimeError(f"in the solver's worker:\n{traceback.format_exc()}"))

    with suppress(EOFError):
        while True:
            if isinstance(request := pickle.load(requests), bool):
                pausing.ask_for_pause(at_once=request)
                continue
            pausing.cancel_pause()
            if turn := next((turn for job, turn in paused if job == request), None):
                paused.remove((request, turn))
                turn.set()
            else:
                Thread(target=work, args=(request,), daemon=True).start()
    os._exit(0)  # A normal exit would free the memory under a search.


def _give_back_memory() -> None:
    """Otherwise the worker would stay as large as its longest search made it."""
    from winery.solver.kernel.memory import shared_memory

    if sys.platform == "linux":
        for nodes in (shared_memory().states[_NODES_KEPT:], shared_memory().details[_NODES_KEPT:]):
            skipped = -nodes.ctypes.data % mmap.PAGESIZE
            size = (nodes.nbytes - skipped) // mmap.PAGESIZE * mmap.PAGESIZE
            start = ctypes.c_void_p(nodes.ctypes.data + skipped)
            ctypes.CDLL(None).madvise(start, ctypes.c_size_t(size), mmap.MADV_DONTNEED)


if __name__ == "__main__":
    main()

"""The worker process: reads pickled jobs from its input and writes their answers to its output.

One job runs at a time. A request of True or False pauses it, at once or after the search under
way. It then answers `Interrupted`, and waits in its thread until the same job is sent again.
The process ends when its input closes, so it cannot outlive the bot.
"""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread

from winery.solver.answers import Interrupted

Job = tuple[str, tuple[object, ...]]
_CACHE_WILL_NOT_LOAD = 3
"""The worker's exit status. As after a crash, its parent then deletes the cache."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which then stops us.
    if sys.platform != "win32":
        os.nice(5)  # The bot's answers to players' moves come first.
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    from winery.solver.kernel import memory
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
        memory.wait_for_turn.set(partial(wait_for_turn, job))
        try:
            answer = JOBS[job[0]](*job[1])
            memory.release_memory()
            reply(answer)
        except Exception:
            trace = traceback.format_exc()
            if str(Path("numba", "core", "caching.py")) in trace:  # Damage can raise anything.
                os._exit(_CACHE_WILL_NOT_LOAD)
            reply(RuntimeError(f"in the solver's worker:\n{trace}"))

    with suppress(EOFError):
        while True:
            if isinstance(request := pickle.load(requests), bool):
                memory.ask_for_pause(at_once=request)
                continue
            memory.cancel_pause()
            if turn := next((turn for job, turn in paused if job == request), None):
                paused.remove((request, turn))
                turn.set()
            else:
                Thread(target=work, args=(request,), daemon=True).start()
    os._exit(0)  # A normal exit would free the memory under a search.


if __name__ == "__main__":
    main()

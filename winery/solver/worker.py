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
from threading import Event, Thread

from winery.solver.answers import Interrupted

Job = tuple[str, tuple[object, ...]]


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
            reply(JOBS[job[0]](*job[1]))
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


if __name__ == "__main__":
    main()

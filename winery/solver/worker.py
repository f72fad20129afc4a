"""The worker process: reads pickled jobs from its input and writes their answers to its output.

It ends when its input closes, so it cannot outlive the bot.
"""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from winery.solver.answers import Interrupted


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which then stops us.
    if sys.platform != "win32":
        os.nice(5)  # The bot's answers to players' moves come first.
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    from winery.solver.kernel.jobs import JOBS
    from winery.solver.kernel.memory import set_interrupted

    jobs: SimpleQueue[tuple[str, tuple[object, ...]] | None] = SimpleQueue()

    def listen() -> None:
        """A request of None interrupts the current job."""
        with suppress(EOFError):
            while True:
                request = pickle.load(requests)
                set_interrupted(request is None)
                if request:
                    jobs.put(request)
        set_interrupted(True)
        jobs.put(None)

    Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while job := jobs.get():
            try:
                answer = JOBS[job[0]](*job[1])
            except Interrupted as interruption:
                answer = interruption
            except Exception:
                answer = RuntimeError(f"in the solver's worker:\n{traceback.format_exc()}")
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    main()

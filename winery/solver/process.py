"""Starting, talking to and replacing the worker process. Every call here blocks."""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Timer

from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.rules import GAMES, WINERY, Rules
from winery.solver.answers import Interrupted
from winery.solver.code_cache import cache_root, delete_cache, has_code, usual_root
from winery.solver.rule_kinds import kernel_parts
from winery.words import tr

log = logging.getLogger(__name__)

GET_READY = "get_ready"
"""The job that compiles or loads every game's searches, so that no player's job has to."""
LONGEST_JOB = 300
"""Seconds after which the worker counts as hung. It allows for compiling on a small host."""
_SMALL_HOST_ENVIRONMENT = {"SOLVER_MOST_POSITIONS": "800000", "MALLOC_ARENA_MAX": "1"}
"""These leave 170 of 400 MB to the bot. Fewer than `DAILY_BUDGET` would change the dailies."""
_SETTINGS = ("DISCORD_", "DATABASE_", "WINERY_", "POSTGRES_", "PG")
"""The worker needs no variable that starts so, and some hold secrets."""
_NOT_A_CRASH = (0, 1, -9, -15)
"""Exit statuses that cannot come from damaged machine code: Python's own, and being killed."""


class SolverDown(Refusal):
    sentence = tr("The solver is not answering just now; try again in a moment.")


class WorkerProcess:
    def __init__(self, *, small_host: bool = False) -> None:
        self._extra_environment = _SMALL_HOST_ENVIRONMENT if small_host else {}
        self._compiles_apart, self._compiled_parts = small_host, set[str]()
        self._is_first_start = small_host and not has_code()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._lock = Lock()
        self._can_pause = False
        self.interruption_wanted = False

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def run(self, name: str, arguments: tuple[object, ...]) -> object:
        """Run a job. If its worker dies, the job gets one more try on a new one."""
        for _ in range(2):
            with suppress(ChildProcessError):
                if name == GET_READY:
                    self._get_ready()
                    return None
                if self._compiles_apart:
                    self._compile(_parts_for(_rules_of(arguments)))
                return self._ask(name, arguments)
        raise SolverDown

    def _get_ready(self) -> None:
        if not cache_root():  # Each worker has to compile for itself.
            return
        self._compile(parts := _parts_for(*GAMES.values()))
        if self._is_first_start:
            for part in parts:  # The workers that compiled them have ended.
                self._ask("compile_part", (part,))
            log.info("The solver is ready. Later starts need no compiling")

    def _compile(self, parts: list[str]) -> None:
        """Compile or load these parts, one at a time.

        Searching and compiling both take memory that a process never gives back. So a worker that
        has searched is ended before any compiling, and one that has compiled is ended afterwards.
        """
        if missing := [part for part in parts if part not in self._compiled_parts]:
            self.discard()
        for part in missing:
            if self._is_first_start:
                step, steps = len(self._compiled_parts) + 1, len(_parts_for(*GAMES.values()))
                log.info("Compiling the solver, step %d of %d: %s", step, steps, part)
            was_cached = self._ask("compile_part", (part,))
            self._compiled_parts.add(part)
            if not was_cached:
                self._is_first_start = True
                self.discard()
                if self.interruption_wanted:
                    raise Interrupted

    def _ask(self, name: str, arguments: tuple[object, ...]) -> object:
        process = self._start_if_needed()
        assert process.stdin
        assert process.stdout
        watchdog = Timer(LONGEST_JOB, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump((name, arguments), process.stdin)
            process.stdin.flush()
            self._can_pause = name != "compile_part"
            if self.interruption_wanted:
                self.interrupt()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.discard()
            if not self._stopped:
                log.warning("The solver's worker ended with status %s", process.returncode)
            if process.returncode not in _NOT_A_CRASH:
                delete_cache()
                self._compiled_parts.clear()
            raise ChildProcessError from None
        finally:
            watchdog.cancel()
            with self._lock:
                self._can_pause = False
        if isinstance(answer, Exception):
            raise answer
        return answer

    def interrupt(self, *, at_once: bool = True) -> None:
        """Make the current job raise `Interrupted`, unless it is nearly done. Thread-safe."""
        with self._lock, suppress(OSError, ValueError):
            self.interruption_wanted |= at_once
            if self._can_pause and self._process and self._process.stdin:
                pickle.dump(at_once, self._process.stdin)
                self._process.stdin.flush()

    def stop(self) -> None:
        """End the worker for good, which fails any job in progress. Thread-safe."""
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def discard(self) -> None:
        """End the process. The next job starts another."""
        if process := self._process:
            process.kill()
            with suppress(OSError), process:  # Closes its pipes and waits for it.
                self._process = None
            process.wait()

    def _start_if_needed(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._stopped:
                raise SolverDown
            if self._process is None:
                environment = {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS)}
                environment["NUMBA_CACHE_DIR"] = str(cache_root() or usual_root())
                self._process = subprocess.Popen(
                    [sys.executable, "-m", "winery.solver.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    cwd=Path(__file__).parents[2],  # So that `-m` finds this very package.
                    env=environment | {"OPENBLAS_NUM_THREADS": "1"} | self._extra_environment,
                )
            return self._process


def _parts_for(*games: Rules) -> list[str]:
    """Name the parts of the kernel that these games need. Winery's come first, as all use them."""
    return list(dict.fromkeys(part for rules in (WINERY, *games) for part in kernel_parts(rules)))


def _rules_of(arguments: tuple[object, ...]) -> Rules:
    """Return the game that a job is for."""
    match arguments:
        case (Rules() as rules, *_) | (Position(rules=rules), *_):
            return rules
        case (History(start=start), *_):
            return start.rules
    return WINERY

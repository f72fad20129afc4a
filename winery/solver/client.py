"""The asynchronous way to use the solver: a queue of jobs in front of the worker process."""

import asyncio
import heapq
import time
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from enum import IntEnum, auto
from itertools import count
from threading import Condition, Event, Thread
from typing import Any, NamedTuple, Self, cast

from winery.engine.deals import LAST_MADE_LEVEL, deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.puzzles import Puzzle
from winery.engine.rules import WINERY, Rules
from winery.solver.answers import Difficulty, Fork, Interrupted, Moment, Slip, Solution, Verdict
from winery.solver.process import GET_READY, SolverDown, WorkerProcess
from winery.token_bucket import TokenBucket
from winery.words import tr

MOST_FOR_A_PLAYER = 2
MOST_WAITING = 100
"""How many jobs one player, and all players together, may be waiting for."""
ANYONE = 0
"""The `player` of cards that a group will soon need. No limit applies, and nobody is charged."""
TURN_SECONDS = 0.2
"""How long a job that somebody waits for may run while another as urgent is queued."""
_GLANCE_BUDGET = 60_000
_CACHE_SIZE = 200
_CACHED_JOBS = {
    "appraise",
    "advise",
    "find_daily",
    "make_deal",
    "find_puzzle",
    "find_slip",
    "find_costliest",
}
"""Slow jobs that are often repeated: by a second press, or by everyone who opens a new daily."""


class SolverBusy(Refusal):
    """The job was not queued."""


class _Rank(IntEnum):
    """A job interrupts any of a later rank."""

    HINT = auto()
    SLIP = auto()
    """The move that lost a game, which takes many searches."""
    AWAITED = auto()
    """Cards, a par or a win's review."""
    DUE = auto()
    """Cards that are needed at a set time: a daily's, or a scheduled race's."""
    FORESEEN = auto()
    """Compiling, and what a player may ask for next: a deal's rating, or a game's review."""
    BACKGROUND = auto()


def _rank(name: str, player: int | None, payer: int | None) -> _Rank:
    if player is None:
        return _Rank.FORESEEN if payer or name == GET_READY else _Rank.BACKGROUND
    ranks = {"solve": _Rank.HINT, "advise": _Rank.HINT, "find_slip": _Rank.SLIP}
    return ranks.get(name, _Rank.AWAITED if player else _Rank.DUE)


class _Job(NamedTuple):
    rank: _Rank
    turns: int
    """How often it has been paused while another of its rank was waiting."""
    order: int
    player: int | None
    payer: int | None
    name: str
    arguments: tuple[object, ...]
    answer: Future[Any]

    def interrupts(self, other: "_Job | None") -> bool:
        """Whether it is more urgent, unless the other is the same search, begun ahead of time."""
        if other is None or (other.name, other.arguments) == (self.name, self.arguments):
            return False
        return self.rank < other.rank


class Solver:
    """Runs jobs in a worker process, one at a time and the most urgent first.

    A job with a `player` is one that somebody is waiting for. It interrupts background work, which
    goes on later from where it was. With `small_host`, which the bot uses, the worker searches
    fewer positions and compiles in other processes, so that it needs less memory. `warmed` is done
    once Winery's search is loaded or, with `every_game`, all of them.

    The queue has its own thread, so it serves any event loop, or none.
    """

    def __init__(self, *, small_host: bool = False, every_game: bool = False) -> None:
        self._every_game = every_game
        self.worker = WorkerProcess(small_host=small_host)
        self._cache = OrderedDict[tuple[str, tuple[object, ...]], object]()
        self._queue: list[_Job] = []
        self._current: _Job | None = None
        self._order = count()
        self._changed = Condition()
        self._closed = False
        self._seconds = TokenBucket(most=120, a_second=0.25)
        """How much of the worker's time each payer has left."""
        self._thread = Thread(target=self._serve, name="solver", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self.warmed = (
            self.submit(GET_READY) if self._every_game else self.submit("solve", deal(WINERY, 1))
        )
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self.worker.stop()
        self._thread.join()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def players_waiting(self) -> list[int]:
        """Return the player of each job that is queued or running."""
        with self._changed:
            return [job.player for job in (*self._queue, self._current) if job and job.player]

    def submit(
        self, name: str, *arguments: object, player: int | None = None, payer: int | None = None
    ) -> Future[Any]:
        """Queue a job. A `payer` is charged for the time of background work that they caused."""
        payer = player or payer
        with self._changed:
            if self._closed:
                raise SolverDown
            if payer and self._seconds.is_spent(payer, time.perf_counter()):
                raise SolverBusy(tr("You have kept the solver very busy; give it a minute."))
            if player:
                waiting = self.players_waiting()
                if waiting.count(player) >= MOST_FOR_A_PLAYER:
                    raise SolverBusy(tr("I am still working on what you asked before; one moment."))
                if len(waiting) >= MOST_WAITING:
                    raise SolverBusy(tr("The solver is busy; try again in a moment."))
            rank = _rank(name, player, payer)
            job = _Job(rank, 0, next(self._order), player, payer, name, arguments, Future())
            heapq.heappush(self._queue, job)
            if job.interrupts(self._current) and not self.worker.interruption_wanted:
                self.worker.interrupt()
            self._changed.notify()
        return job.answer

    async def appraise(
        self, position: Position, player: int | None = None, *, payer: int | None = None
    ) -> Solution:
        """Return a deal's verdict, par and difficulty."""
        return cast(Solution, await self._ask("appraise", player, position, payer=payer))

    async def find_deal(
        self, rules: Rules, difficulty: Difficulty, seed: str, player: int | None = None
    ) -> tuple[int, Solution]:
        found = await self._ask("find_deal", player, rules, difficulty, seed)
        return cast(tuple[int, Solution], found)

    async def find_daily(
        self, rules: Rules, difficulty: Difficulty, seed: str, player: int | None = None
    ) -> tuple[int, Solution]:
        """Return the seed's first deal of this difficulty whose par can be proved."""
        found = await self._ask("find_daily", player, rules, difficulty, seed)
        return cast(tuple[int, Solution], found)

    async def make_deal(
        self, rules: Rules, level: int, seed: str, player: int | None = None
    ) -> tuple[Position, Solution]:
        """Return a deal of one of the levels 1 to 6, with its proved par. It has no number."""
        if not 1 <= level <= LAST_MADE_LEVEL:
            raise ValueError(f"only the deals of levels 1 to 6 are made, not those of {level}")
        made = await self._ask("make_deal", player, rules, level, seed)
        return cast(tuple[Position, Solution], made)

    async def find_puzzle(
        self, rules: Rules, taps: int, seed: str, player: int | None = None
    ) -> Puzzle:
        return cast(Puzzle, await self._ask("find_puzzle", player, rules, taps, seed))

    async def glance(self, position: Position, player: int) -> Verdict:
        """Return the verdict, if a short search can find it."""
        return cast(Solution, await self._ask("solve", player, position, _GLANCE_BUDGET)).verdict

    async def advise(
        self, position: Position, player: int | None, *, payer: int | None = None
    ) -> Solution:
        """Return the verdict, with a short win."""
        return cast(Solution, await self._ask("advise", player, position, payer=payer))

    async def find_slip(
        self, history: History, player: int | None, *, payer: int | None = None
    ) -> Slip:
        return cast(Slip, await self._ask("find_slip", player, history, payer=payer))

    async def find_costliest(
        self, history: History, par: tuple[Move, ...], player: int | None, payer: int | None = None
    ) -> list[Moment]:
        found = await self._ask("find_costliest", player, history, par, payer=payer)
        return cast(list[Moment], found)

    async def find_fork(self, history: History) -> Fork | None:
        """Find the choice that lost a game, as background work."""
        return cast(Fork | None, await self._ask("find_fork", None, history))

    async def _ask(
        self, name: str, player: int | None, *arguments: object, payer: int | None = None
    ) -> object:
        return await asyncio.wrap_future(self.submit(name, *arguments, player=player, payer=payer))

    def _serve(self) -> None:
        while job := self._next_job():
            if job.answer.running() or job.answer.set_running_or_notify_cancel():
                try:
                    answer = self._run(job)
                except Interrupted:
                    with self._changed:
                        turns = job.turns + self._has_rival(job)
                        heapq.heappush(self._queue, job._replace(turns=turns))
                        self._current = None
                except Exception as error:
                    job.answer.set_exception(error)
                else:
                    self._current = None  # First, since the player may submit again at once.
                    job.answer.set_result(answer)
        self.worker.discard()

    def _run(self, job: _Job) -> object:
        key, is_cached_job = (job.name, job.arguments), job.name in _CACHED_JOBS
        if is_cached_job and key in self._cache:
            return self._cache[key]
        started = time.perf_counter()
        try:
            with self._taking_turns(job):
                answer = self.worker.run(*key)
        finally:
            if job.payer:
                self._seconds.spend(job.payer, time.perf_counter() - started, started)
        if is_cached_job:
            self._cache[key] = answer
            if len(self._cache) > _CACHE_SIZE:
                self._cache.popitem(last=False)
        return answer

    def _has_rival(self, job: _Job) -> bool:
        return job.player is not None and any(one.rank == job.rank for one in self._queue)

    @contextmanager
    def _taking_turns(self, job: _Job) -> Iterator[None]:
        def keep_time() -> None:
            while not ended.wait(TURN_SECONDS):
                with self._changed:
                    if self._current is job and self._has_rival(job):
                        self.worker.interrupt(at_once=False)

        ended = Event()
        Thread(target=keep_time, daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _next_job(self) -> _Job | None:
        with self._changed:
            self._current = None
            self._changed.wait_for(lambda: self._queue or self._closed)
            self.worker.interruption_wanted = False
            self._current = heapq.heappop(self._queue) if self._queue else None
            return self._current

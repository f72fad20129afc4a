"""Which job has the worker, and that a paused job loses nothing."""

import asyncio
from concurrent.futures import Future
from dataclasses import replace
from itertools import count
from threading import Event

import pytest

from tests.loopback.process import TIMEOUT, until
from tests.solver.held_job import HeldNumbers
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS, GAMES, KLONDIKE, WINERY
from winery.play.game.dealing import Deals, restock
from winery.play.modes.daily.deals import prepare_dailies
from winery.play.modes.puzzle.supply import prepare_daily_puzzles
from winery.play.runtime.services import BackgroundQueue
from winery.solver.answers import Difficulty, Interrupted, Solution, Verdict
from winery.solver.client import ANYONE, Solver
from winery.solver.process import WorkerProcess

QUICK = deal(FORTRESS, 3)


@pytest.mark.parametrize(
    ("slow", "urgent"),
    [
        *(
            ((name, {"player": 1}), (hint, {"player": 2}))
            for name in ("make_deal", "find_deal", "find_puzzle", "appraise", "find_costliest")
            for hint in ("advise", "find_slip")
        ),
        (("find_slip", {"player": 1}), ("advise", {"player": 2})),
        (("find_fork", {}), ("advise", {"player": 2})),
        (("make_deal", {"player": ANYONE}), ("advise", {"player": 2})),
        (("find_daily", {"player": ANYONE}), ("make_deal", {"player": 2})),
        (("make_deal", {}), ("find_daily", {"player": ANYONE})),
        (("make_deal", {}), ("appraise", {"payer": 2})),
    ],
)
def test_a_more_urgent_job_interrupts_and_passes_the_queue(monkeypatch, slow, urgent):
    ran, started, interrupted = [], Event(), Event()

    def run(_, name, arguments):
        ran.append(arguments[0])
        if arguments == ("first",) and not started.is_set():
            started.set()
            assert interrupted.wait(TIMEOUT)
            raise Interrupted

    monkeypatch.setattr(WorkerProcess, "run", run)
    monkeypatch.setattr(WorkerProcess, "interrupt", lambda _: interrupted.set())
    monkeypatch.setattr("winery.solver.client.TURN_SECONDS", TIMEOUT)
    with Solver() as solver:
        solver.warmed.result()
        jobs = [solver.submit(slow[0], which, **slow[1]) for which in ("first", "second")]
        assert started.wait(TIMEOUT)
        for job in (*jobs, solver.submit(urgent[0], "urgent", **urgent[1])):
            job.result()
    assert ran[1:3] == ["first", "urgent"]
    assert sorted(ran[3:]) == ["first", "second"]


async def test_jobs_that_players_wait_for_take_turns(solver, tmp_path, monkeypatch):
    monkeypatch.setattr("winery.solver.client.TURN_SECONDS", 0.01)
    held, finished = HeldNumbers(tmp_path, range(1, 4)), []
    long = solver.submit("decide_deals", WINERY, held, player=1)
    long.add_done_callback(lambda _: finished.append("long"))
    await until(held.workers)
    with solver._changed:
        short = solver.submit("decide_deals", WINERY, range(0), player=2)
        short.add_done_callback(lambda _: finished.append("short"))
    await until(lambda: len(finished) == 2)
    assert finished == ["short", "long"]
    assert (len(long.result()), len(held.workers())) == (3, 1)


def untimed(answer):
    if type(answer) is tuple:
        return tuple(map(untimed, answer))
    return replace(answer, seconds=0) if isinstance(answer, Solution) else answer


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    [
        ("make_deal", (WINERY, 4, "paused")),
        ("make_deal", (GAMES["castles-end"], 6, "paused")),
        ("find_daily", (WINERY, Difficulty.EASY, "paused")),
        ("find_deal", (KLONDIKE, Difficulty.HARD, "paused")),
        ("find_puzzle", (WINERY, 6, "paused")),
    ],
    ids=lambda job: job[0],
)
def test_a_job_that_is_interrupted_again_and_again_ends_with_the_same_answer(job):
    worker = WorkerProcess()
    try:
        expected = worker.run(*job)
        for pauses in count():
            worker.interruption_wanted = pauses < 100
            try:
                answer = worker.run(*job)
                break
            except Interrupted:
                worker.interruption_wanted = False
                assert worker.run("solve", (QUICK,)).verdict is Verdict.WINNABLE
    finally:
        worker.discard()
    assert pauses > 0
    assert untimed(answer) == untimed(expected)


async def test_the_dailies_do_not_wait_for_a_restock(room, monkeypatch):
    services, asked = room.services, []

    def submit(name, *_, player=None, payer=None):
        asked.append((name, player))
        return Future()

    monkeypatch.setattr(services.solver, "submit", submit)
    working = asyncio.create_task(services.background.run())
    restock(services, Deals(GAMES["castles-end"], 1))
    await until(lambda: asked)
    await prepare_dailies(services)
    await prepare_daily_puzzles(services)
    dailies = {(name, ANYONE) for name in ("make_deal", "find_daily", "find_puzzle")}
    await until(lambda: len(set(asked)) == 4)
    working.cancel()
    await asyncio.wait([working])
    assert (asked[0], set(asked[1:])) == (("make_deal", None), dailies)


async def test_chores_run_one_at_a_time_and_first_jobs_beside_them():
    queue, started, release = BackgroundQueue(), [], asyncio.Event()

    def add(key, name, **options):
        queue.add(key, lambda: started.append(name) or release.wait(), **options)

    working = asyncio.create_task(queue.run())
    add("stock", "stock")
    add("puzzles", "puzzles")
    await until(lambda: started)
    add("rate", "rate", first=True)
    await until(lambda: len(started) > 1)
    add("rate", "rate a newer game", first=True)
    add("race", "race", first=True)
    await until(lambda: len(started) > 2)
    assert started == ["stock", "rate", "race"]
    release.set()
    await until(lambda: len(started) == 5)
    working.cancel()
    await asyncio.wait([working])
    assert sorted(started[3:]) == ["puzzles", "rate a newer game"]


def test_asking_for_a_search_that_was_begun_ahead_does_not_start_it_again(monkeypatch):
    ran, started, asked = [], Event(), Event()

    def run(_, name, arguments):
        if name == "advise":
            ran.append("search")
            started.set()
            assert asked.wait(TIMEOUT)
        return "answer"

    monkeypatch.setattr(WorkerProcess, "run", run)
    monkeypatch.setattr(WorkerProcess, "interrupt", lambda _: ran.append("interruption"))
    with Solver() as solver:
        solver.submit("advise", QUICK, payer=1)
        assert started.wait(TIMEOUT)
        awaited = solver.submit("advise", QUICK, player=1)
        asked.set()
        assert (awaited.result(), ran) == ("answer", ["search"])

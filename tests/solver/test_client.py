import asyncio
import os
import signal
import subprocess
import sys

import numba
import pytest

from tests.loopback.process import TIMEOUT, until
from tests.solver.held_job import HeldNumbers
from tests.solver.sweeps import sample_and_sweep
from winery.data.game.games import unfinished_games
from winery.engine.deals import deal
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import FORTRESS, GAMES, KLONDIKE, WINERY
from winery.solver.answers import Difficulty, Interrupted, Solution, Verdict
from winery.solver.client import Solver, SolverBusy
from winery.solver.kernel.jobs import _PARTS, compile_part
from winery.solver.kernel.solving import solve
from winery.solver.process import GET_READY, SolverDown, WorkerProcess
from winery.token_bucket import TokenBucket

QUICK = deal(FORTRESS, 3)


@pytest.fixture
def held(tmp_path):
    yield (numbers := HeldNumbers(tmp_path, range(1, 41)))
    numbers.release()


def assert_solved(held, solutions):
    expected = [solve(deal(WINERY, number)) for number in held.numbers]
    assert [one[:2] for one in solutions] == [(s.verdict, write_moves(s.line)) for s in expected]
    assert {verdict for verdict, *_ in solutions} == {Verdict.WINNABLE, Verdict.LOST}


def test_a_player_goes_ahead_of_background_work_but_cannot_fill_the_queue(solver, monkeypatch):
    monkeypatch.setattr("winery.solver.client.TURN_SECONDS", TIMEOUT)
    finished = []
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        jobs = [solver.submit("solve", QUICK, player=who) for who in (None, None, None, 1, 1, 2)]
        for index, job in enumerate(jobs):
            job.add_done_callback(lambda _, index=index: finished.append(index))
        with pytest.raises(SolverBusy, match="still working"):
            solver.submit("solve", QUICK, player=1)
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    solver.submit("solve", QUICK).result()
    assert [index for index in finished if index] == [3, 4, 5, 1, 2]
    assert {job.result().verdict for job in jobs} == {Verdict.WINNABLE}


async def test_a_player_interrupts_background_work_which_then_finishes(solver, held, monkeypatch):
    events, run = [], solver.worker.run

    def recorded(name, arguments):
        try:
            answer = run(name, arguments)
        except Interrupted:
            events.append(f"{name} interrupted")
            raise
        events.append(f"{name} answered")
        return answer

    pid = solver.worker.pid
    monkeypatch.setattr(solver.worker, "run", recorded)
    background = solver.submit("decide_deals", WINERY, held)
    await until(held.workers)
    urgent = solver.submit("solve", QUICK, player=7)
    await until(urgent.done)
    assert urgent.result().verdict is Verdict.WINNABLE
    assert_solved(held, background.result())
    assert events == ["decide_deals interrupted", "solve answered", "decide_deals answered"]
    assert held.workers() == [pid]
    assert solver.worker.pid == pid


async def test_a_worker_that_dies_in_a_job_is_replaced_and_the_job_is_answered(solver, held):
    job = solver.submit("decide_deals", WINERY, held)
    [first] = await until(held.workers)
    assert (first, job.done()) == (solver.worker.pid, False)
    os.kill(first, signal.SIGKILL)
    assert_solved(held, await asyncio.wrap_future(job))
    assert solver.worker.pid != first
    assert held.workers() == [first, solver.worker.pid]


@pytest.mark.slow
def test_the_worker_wins_896_of_the_first_thousand_deals(solver):
    solutions = solver.submit("decide_deals", WINERY, range(1, 1001)).result()
    assert sum(verdict == Verdict.WINNABLE for verdict, *_ in solutions) == 896


def test_a_job_that_fails_leaves_the_worker_running(solver):
    pid = solver.worker.pid
    with pytest.raises(RuntimeError, match="AttributeError"):
        solver.submit("solve", None).result()
    assert solver.submit("solve", QUICK).result().verdict is Verdict.WINNABLE
    assert solver.worker.pid == pid


def test_closing_answers_everyone_still_waiting(held):
    with Solver() as solver:
        jobs = [solver.submit("decide_deals", WINERY, held), solver.submit("solve", QUICK)]
    assert [type(job.exception()) for job in jobs] == [SolverDown, SolverDown]


@pytest.mark.slow
def test_the_bots_own_process_is_free_of_numba():
    code = "import sys, winery.cli.main, winery.bot.hosting.live;"
    code += "print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_thirty_who_ask_the_same_slow_question_cost_one_search(solver, monkeypatch):
    monkeypatch.setattr("winery.solver.client.TURN_SECONDS", TIMEOUT)
    searches, run = [], solver.worker.run
    monkeypatch.setattr(solver.worker, "run", lambda *job: searches.append(job) or run(*job))
    question = ("find_daily", FORTRESS, Difficulty.EASY, "thirty at once")
    jobs = [solver.submit(*question, player=player) for player in range(1, 31)]
    assert len({job.result() for job in jobs}) == len(searches) == 1


async def test_what_the_solver_cannot_tell_is_not_searched_for_again(monkeypatch):
    searches, unknown = [], Solution(Verdict.UNKNOWN)
    monkeypatch.setattr(WorkerProcess, "run", lambda _, name, __: searches.append(name) or unknown)
    with Solver() as solver:
        solver.warmed.result()
        for player in (1, 1, 2):
            assert await solver.advise(QUICK, player) == unknown
            assert await solver.appraise(QUICK, payer=player) == unknown
    assert searches == ["solve", "advise", "appraise"]


@pytest.mark.slow
async def test_a_deal_that_a_player_brings_is_rated_on_their_account(room, one, two, monkeypatch):
    monkeypatch.setattr(room.services.solver, "_seconds", TokenBucket(most=1e-9, a_second=1e-9))
    rated = []
    for player, number in ((one, 9001), (one, 9002), (two, 9003)):
        await player.slash("new", game="fortress", deal=number)
        await room.chore()
        async with room.services.database.read() as connection:
            rated.append(
                bool((await unfinished_games(connection, player.id, ["solo"], 1))[0].rating)
            )
        await room.wait(seconds=1)
    assert rated == [True, False, True]


@sample_and_sweep("numbers", [21, 22, 18], [*range(20, 28), 18])
def test_a_small_host_picks_the_same_dailies_and_is_never_wrong(solver, numbers):
    daily = ("find_daily", WINERY, Difficulty.HARD, "any host")
    with Solver(small_host=True) as small:
        (number, ours), (usual_number, usual) = (s.submit(*daily).result() for s in (small, solver))
        assert (number, ours.line) == (usual_number, usual.line)
        verdicts = {}
        for number in numbers:
            cards = deal(GAMES["good-measure"], number)
            verdicts[number] = verdict = small.submit("solve", cards).result().verdict
            assert verdict in (Verdict.UNKNOWN, solver.submit("solve", cards).result().verdict)
    verdicts.pop(27, None)  # The only one that needs more positions than a small host has.
    assert set(verdicts.values()) == {Verdict.WINNABLE, Verdict.LOST}


@pytest.mark.parametrize(
    ("cached", "workers"),
    [
        ("", [["search"], ["proof"], ["casual"], ["puzzles"], ["job"]]),
        ("search casual puzzles", [["search", "proof"], ["casual", "puzzles", "job"]]),
        ("search proof casual puzzles", [["search", "proof", "casual", "puzzles", "job"]]),
    ],
)
def test_a_small_host_compiles_in_workers_that_do_nothing_else(monkeypatch, cached, workers):
    worker, asked = WorkerProcess(small_host=True), []

    def ask(name, arguments):
        asked[-1] += arguments
        return name == "compile_part" and arguments[0] in cached

    monkeypatch.setattr(worker, "_ask", ask)
    monkeypatch.setattr(worker, "discard", lambda: asked.append([]))
    worker.run("solve", ("job",))
    assert asked == workers
    worker.run("solve", (deal(KLONDIKE, 1),))
    assert asked[len(workers) :] == [
        ["runs search"],
        ["extended casual"],
        [deal(KLONDIKE, 1)],
    ]


def test_a_first_start_logs_each_step_and_then_loads_everything(monkeypatch, caplog):
    monkeypatch.setattr("winery.solver.process.has_code", lambda: False)
    worker, asked = WorkerProcess(small_host=True), []
    monkeypatch.setattr(worker, "_ask", lambda _, arguments: asked[-1].extend(arguments))
    monkeypatch.setattr(worker, "discard", lambda: asked.append([]))
    with caplog.at_level("INFO"):
        worker.run(GET_READY, ())
    *compiled, loaded = asked
    assert compiled == [[part] for part in loaded]
    assert sorted(loaded) == sorted(_PARTS)
    assert caplog.messages == [
        *(
            f"Compiling the solver, step {step} of {len(loaded)}: {part}"
            for step, part in enumerate(loaded, 1)
        ),
        "The solver is ready. Later starts need no compiling",
    ]
    worker.run("solve", (deal(KLONDIKE, 1),))
    assert (len(asked), asked[-1][-1]) == (len(compiled) + 1, deal(KLONDIKE, 1))


def test_a_part_says_whether_it_had_to_be_compiled(solver, monkeypatch):
    solver.submit("compile_part", "search").result()
    assert solver.submit("compile_part", "search").result() is True
    monkeypatch.setattr("winery.solver.kernel.jobs._PARTS", {"new": numba.njit(lambda: 1)})
    assert compile_part("new") is False


@pytest.mark.slow
def test_the_worker_is_given_no_secret(monkeypatch):
    for name in ("DISCORD_TOKEN", "DATABASE_URL", "WINERY_DAILY_SEED", "PGPASSWORD", "OTHER"):
        monkeypatch.setenv(name, "marked")
    given, popen = {}, subprocess.Popen
    monkeypatch.setattr(
        "subprocess.Popen", lambda *a, **k: given.update(k["env"]) or popen(*a, **k)
    )
    with Solver() as solver:
        assert solver.warmed.result().verdict is Verdict.WINNABLE
    assert [name for name, value in given.items() if value == "marked"] == ["OTHER"]

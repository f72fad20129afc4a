"""The solver's figures. None of these deals was used for tuning.

python -m benchmarks.solver speed [GAME FIRST DEALS ROUNDS] | command [DEALS] | share [DEALS GAME…]
python -m benchmarks.solver waiting [TIMES] | memory | difficulty
"""

import json
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.freecell_solver import WINERY_FLAGS, FreecellSolver
from winery.engine.deals import deal
from winery.engine.rules import GAMES, WINERY
from winery.solver.answers import Verdict
from winery.solver.calibration import calibration
from winery.solver.client import Solver
from winery.solver.kernel.best_first import Limits, Searcher
from winery.solver.kernel.grading import SHORT_SIGHTED, effort
from winery.solver.kernel.shortening import shortest
from winery.solver.kernel.solving import decide, verdict_of
from winery.solver.pool import usable_cores

FLAGS = {"winery": WINERY_FLAGS, "freecell": "-l lg"}


def _command(game: str, numbers: range, *options: str) -> tuple[list[dict[str, Any]], float]:
    """What `winery solve --json` prints, and how long the whole command takes."""
    words = ["solve", game, "--deals", f"{numbers[0]}-{numbers[-1]}", "--json", *options]
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "winery", *words])
    seconds = time.perf_counter() - start
    return list(map(json.loads, printed.splitlines())), seconds


def speed(
    game: str = "winery", first: str = "200001", deals: str = "3000", rounds: str = "5"
) -> None:
    """The `seconds` that the command reports. Each round has the next range of deals.

    Both are CPU time and include reading the board, but not writing out a line.
    """
    peer, ratios, totals = FreecellSolver(FLAGS[game]), [], Counter[str]()
    for start in range(int(first), int(first) + int(rounds) * int(deals), int(deals)):
        numbers = range(start, start + int(deals))
        boards = [peer.prepare(deal(GAMES[game], number)) for number in numbers]
        started = time.process_time()
        their_wins = sum(map(peer.solves, boards))
        theirs = time.process_time() - started
        rows, _ = _command(game, numbers, "--jobs", "1")
        ours = sum(row["seconds"] for row in rows)
        ratios.append(ours / theirs)
        totals.update(row["verdict"] for row in rows)
        print(
            f"from {start}: Freecell Solver {1000 * theirs / len(numbers):.3f} ms a deal and "
            f"{their_wins} wins, Winery {1000 * ours / len(numbers):.3f} ms and "
            f"{sum(bool(row['line']) for row in rows)}, ratio {ratios[-1]:.2f}",
            flush=True,
        )
    print(f"median ratio {statistics.median(ratios):.2f}", dict(totals))


def command(deals: str = "32000", rounds: str = "7") -> None:
    """Whole commands on FreeCell, taking turns. Only ours checks and prints each line."""
    theirs = ["freecell-solver-range-parallel-solve", "1", deals, deals, "-l", "lg"]
    ratios = defaultdict(list)
    for _ in range(int(rounds)):
        start = time.perf_counter()
        subprocess.run(theirs, check=True, stdout=subprocess.DEVNULL)
        print(f"{theirs[0]} {(their_seconds := time.perf_counter() - start):.1f} s", flush=True)
        for jobs in sorted({1, usable_cores()}):
            rows, seconds = _command("freecell", range(1, int(deals) + 1), "--jobs", str(jobs))
            ratios[jobs].append(seconds / their_seconds)
            print(
                f"winery solve --jobs {jobs} {seconds:.1f} s, of which searching "
                f"{sum(row['seconds'] for row in rows) / jobs:.1f} s; not won:",
                {row["deal"]: row["verdict"] for row in rows if not row["line"]},
                flush=True,
            )
    for jobs, each in ratios.items():
        spread = f"{min(each):.2f} to {max(each):.2f}"
        print(f"--jobs {jobs}: median ratio {statistics.median(each):.2f}, from {spread}")


def share(deals: str = "100000", *games: str) -> None:
    """Verdicts only. It lists the deals of any verdict that few have."""
    for rules in map(GAMES.__getitem__, games or ("winery", "fortress")):
        found = defaultdict(list)
        for number in range(1, int(deals) + 1):
            found[verdict_of(decide(Searcher(deal(rules, number))))].append(number)
        shares = (
            f"{verdict} {len(found[verdict]) / int(deals):.2%} "
            f"({found[verdict] if 0 < len(found[verdict]) <= 20 else len(found[verdict])})"
            for verdict in Verdict
        )
        print(rules.id, *shares, sep="  ", flush=True)


def waiting(times: str = "20") -> None:
    """How long a player's quick job takes to be answered when background work is under way."""
    background = {
        "par": ("shortest", deal(WINERY, 1), 100_000),
        "a hard verdict": ("solve", deal(GAMES["good-measure"], 1_000_009)),
        "a gentle deal": ("make_deal", GAMES["good-measure"], 1, "seed"),
    }
    players, random = count(1), Random(1)
    for name, job in background.items():
        with Solver() as solver:
            solver.submit(*job).result()  # Compiles whatever it needs.
            running, waits = solver.submit(*job), []
            for _ in range(int(times)):
                time.sleep(random.uniform(0.05, 1))
                start, busy = time.perf_counter(), not running.done()
                solver.submit("solve", deal(WINERY, 2), player=next(players)).result()
                waits += [1000 * (time.perf_counter() - start)] * busy
                running = solver.submit(*job) if running.done() else running
        print(
            f"behind {name}: median {statistics.median(waits):.0f} ms, longest {max(waits):.0f} ms"
        )


def memory() -> None:
    """Linux only. Clear the solver's cache first to include compiling."""
    with Solver() as solver:
        start = time.perf_counter()
        solver.warmed.result()
        print(f"ready in {time.perf_counter() - start:.1f} s")
        for number in range(1, 21):
            solver.submit("shortest", deal(WINERY, number), 100_000).result()  # Fills the memory.
        status = Path(f"/proc/{solver.worker.pid}/status").read_text()
        print(*(line for line in status.splitlines() if line.startswith("VmHWM")))


def difficulty() -> None:
    """How each grade fares with fresh runs of the short-sighted player, and what par it has."""
    for rules, last, patience in ((WINERY, 500, 200), (GAMES["fortress"], 2500, 60)):
        wins, pars = defaultdict(list), defaultdict(list)
        for position in (deal(rules, number) for number in range(1, last)):
            if decide(searcher := Searcher(position)) >= 0:
                grade = calibration(rules).grade(effort(position))
                for seed in range(100, 120):
                    won = searcher.run(SHORT_SIGHTED, Limits(50_000, seed=seed << 52))
                    wins[grade].append(won >= 0 and searcher.wrong_turns(won) <= patience)
                pars[grade].append(len(shortest(position, 500).line))
        for grade in sorted(wins, key=lambda grade: -statistics.fmean(wins[grade])):
            print(
                f"{rules.id} {grade}: {len(pars[grade])} deals, won within {patience} wrong turns "
                f"{statistics.fmean(wins[grade]):.0%}, par {statistics.fmean(pars[grade]):.1f}"
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, command, share, waiting, memory, difficulty)}
    parts[sys.argv[1]](*sys.argv[2:])

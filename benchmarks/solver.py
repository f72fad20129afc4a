"""The solver's figures. None of these deals was used for tuning.

python -m benchmarks.solver speed | par | share [DEALS] | memory | difficulty
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.freecell_solver import WINERY_FLAGS, FreecellSolver
from tests.known import WINS
from winery.engine.deals import deal
from winery.engine.rules import GAMES, WINERY
from winery.solver.calibration import calibration
from winery.solver.client import Solver
from winery.solver.kernel import strategies
from winery.solver.kernel.search import Limits
from winery.solver.kernel.searcher import Searcher
from winery.solver.kernel.solving import decide, effort, shortest, solve, verdict_of


def speed() -> None:
    """Both times include reading the board, and neither includes writing out a line."""
    peer, deals = FreecellSolver(WINERY_FLAGS), [deal(WINERY, n) for n in range(1, 3001)]
    boards = [peer.prepare(position) for position in deals]
    solve(deals[0])
    ours, theirs = [], []
    for _ in range(5):
        start = time.perf_counter()
        their_wins = sum(map(peer.solves, boards))
        middle = time.perf_counter()
        our_wins = sum(decide(Searcher(position)) >= 0 for position in deals)
        theirs.append(middle - start)
        ours.append(time.perf_counter() - middle)
    for name, seconds, wins in (
        ("Freecell Solver", theirs, their_wins),
        ("Winery", ours, our_wins),
    ):
        print(f"{name:16} {statistics.median(seconds) / 3:.3f} ms a deal, {wins} wins")
    print(f"ratio {statistics.median(ours) / statistics.median(theirs):.2f}")


def par() -> None:
    solve(deal(WINERY, 1))
    for game in ("winery", "fortress"):
        rows = [row for row in WINS if row["game"] == game]
        found = [shortest(deal(GAMES[game], int(row["deal"]))) for row in rows]
        print(
            f"{game}: par {statistics.fmean(len(s.line) for s in found):.2f}, "
            f"reference {statistics.fmean(int(row['moves']) for row in rows):.2f}, "
            f"{sum(s.proved_shortest for s in found)} of {len(rows)} proved, "
            f"{statistics.fmean(s.seconds for s in found):.2f} s a deal, "
            f"longest {max(s.seconds for s in found):.2f} s"
        )


def share(deals: str = "100000", *games: str) -> None:
    for rules in map(GAMES.__getitem__, games or ("winery", "fortress")):
        numbers = range(1, int(deals) + 1)
        tally = Counter(verdict_of(decide(Searcher(deal(rules, n)))) for n in numbers)
        shares = (
            f"{verdict} {count / len(numbers):.2%} ({count})" for verdict, count in tally.items()
        )
        print(rules.id, *sorted(shares, reverse=True), sep="  ", flush=True)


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
                    won = searcher.run(strategies.SHORT_SIGHTED, Limits(50_000, seed=seed << 52))
                    wins[grade].append(won >= 0 and searcher.wrong_turns(won) <= patience)
                pars[grade].append(len(shortest(position, 500).line))
        for grade in sorted(wins, key=lambda grade: -statistics.fmean(wins[grade])):
            print(
                f"{rules.id} {grade}: {len(pars[grade])} deals, won within {patience} wrong turns "
                f"{statistics.fmean(wins[grade]):.0%}, par {statistics.fmean(pars[grade]):.1f}"
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, par, share, memory, difficulty)}
    parts[sys.argv[1]](*sys.argv[2:])

"""Writes winery/solver/spare_puzzles.json, and prints the CPU seconds that a puzzle takes to find.

python -m benchmarks.puzzles [PUZZLES TO TIME OF EACH LENGTH]
"""

import json
import statistics
import sys
import time
from pathlib import Path

from winery import solver
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.puzzles import LENGTHS, Puzzle
from winery.engine.rules import FORTRESS, OPEN_GAMES, WINERY, Rules
from winery.solver.kernel.puzzles.selection import find_puzzle


def spares(rules: Rules) -> list[Puzzle]:
    """Winery and Fortress have enough of the short ones for a whole sprint, and two to spare."""
    short = range(3, 7)
    counts = dict.fromkeys(short, 1)
    if rules in (WINERY, FORTRESS):
        counts = {taps: 8 if taps in short else 2 for taps in LENGTHS}
    return [find_puzzle(rules, taps, f"spare {n}") for taps in counts for n in range(counts[taps])]


def write_spares() -> None:
    games = {
        rules.id: [
            [p.goal.code, write_moves(p.line), write_board(p.position)] for p in spares(rules)
        ]
        for rules in OPEN_GAMES
    }
    file = Path(solver.__file__).parent / "spare_puzzles.json"
    file.write_text(json.dumps(games, indent=0) + "\n")


def seconds(rules: Rules, taps: int, seed: int) -> float:
    started = time.process_time()
    find_puzzle(rules, taps, str(seed))
    return time.process_time() - started


def print_times(sample: int) -> None:
    print(f"{'mean/worst':18}", *(f"{taps:>9}" for taps in LENGTHS))
    for rules in OPEN_GAMES:
        times = ([seconds(rules, taps, seed) for seed in range(sample)] for taps in LENGTHS)
        print(f"{rules.id:18}", *(f"{statistics.mean(t):.2f}/{max(t):.2f}" for t in times))


if __name__ == "__main__":
    write_spares()
    print_times(int(sys.argv[1]) if sys.argv[1:] else 10)

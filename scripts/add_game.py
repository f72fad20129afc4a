"""Writes all the data that a declared game ships with, to winery/solver/games/GAME.json.

python -m scripts.add_game GAME [--keep]

That is its difficulty boundaries, spare deals and spare puzzles. No other file is changed.
With --keep, the boundaries stay, and so do the numbered spares that still have their grade.
It prints the CPU time to make a deal of each of the levels 1 to 6 that the game can have.
"""

import json
import statistics
import sys
import time
from itertools import count, islice

from benchmarks.casual import (
    FIRST_NUMBERED_LEVEL,
    MAIN_GAMES,
    MOST_PLAYED,
    mean_win_rate,
    numbered_deals,
)
from scripts.tune import FIRST_DEAL
from winery.engine.deals import deal
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.puzzles import LENGTHS
from winery.engine.rules import Rules, find_rules
from winery.solver.answers import Difficulty, Solution
from winery.solver.calibration import GAMES_FOLDER, calibration
from winery.solver.kernel.casual import SELECTORS
from winery.solver.kernel.grading import effort, grade, suits_numbered_levels
from winery.solver.kernel.jobs import find_deal
from winery.solver.kernel.made_deals import GENTLE_LEVEL, TARGETS, make_deal
from winery.solver.kernel.puzzles import find_puzzle

EASY_SAMPLE = 40
MIN_STEP = 0.06
"""A level is left out unless the selecting models win it this much more often than level 7."""


def measure_quartiles(rules: Rules, sample: int) -> list[float]:
    deals = (deal(rules, number) for number in count(FIRST_DEAL))
    winnable = (one for one in deals if suits_numbered_levels(one))
    return [round(q, 1) for q in statistics.quantiles(map(effort, islice(winnable, sample)))]


def top_up(
    rules: Rules, difficulty: Difficulty, old: list[tuple[int, Solution]], wanted: int
) -> dict[int, Solution]:
    spares = {n: s for n, s in old if s.difficulty is difficulty is grade(deal(rules, n))}
    seeds = (f"{difficulty}{n}" for n in count())
    while len(spares) < wanted:
        spares.setdefault(*find_deal(rules, difficulty, next(seeds)))
    return spares


def made_levels(rules: Rules) -> list[int]:
    easy = mean_win_rate(numbered_deals(rules, FIRST_NUMBERED_LEVEL, EASY_SAMPLE), SELECTORS)
    easier = (level for level, target in TARGETS.items() if target.win_rate >= easy + MIN_STEP)
    return [GENTLE_LEVEL, *easier]


def make_spares(rules: Rules, level: int, wanted: int) -> list[object]:
    name = "gentle" if level == GENTLE_LEVEL else f"level {level} "
    made, seconds = [], []
    for number in range(wanted):
        started = time.process_time()
        made.append(make_deal(rules, level, f"{rules.id} {name}{number}"))
        seconds.append(time.process_time() - started)
    mean = statistics.fmean(seconds)
    print(f"{rules.name}, level {level}: {mean:.2f} s a deal, and {max(seconds):.2f} s at most")
    return [[level, write_board(cards), write_moves(par.line)] for cards, par in made]


def find_puzzles(rules: Rules) -> list[object]:
    """Find the spare puzzles. A main game has enough short ones for a sprint, and two to spare."""
    short = range(3, 7)
    counts = dict.fromkeys(short if rules.is_open else (), 1)
    if rules in MAIN_GAMES:
        counts = {taps: 8 if taps in short else 2 for taps in LENGTHS}
    found = (find_puzzle(rules, taps, f"spare {n}") for taps in counts for n in range(counts[taps]))
    return [[one.goal.code, write_moves(one.line), write_board(one.position)] for one in found]


def write(rules: Rules, quartiles: list[float], **lists: list[object]) -> None:
    """Write the game's file, with each deal or puzzle on a line of its own."""
    text = f'{{"quartiles": {quartiles}'
    for name, rows in lists.items():
        text += f', "{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]"
    (GAMES_FOLDER / f"{rules.id}.json").write_text(text + "}\n")
    calibration.cache_clear()


def add_game(rules: Rules, keep: bool = False) -> None:
    sample, spares, made_spares = (600, 8, 24) if rules in MOST_PLAYED else (200, 3, 6)
    if keep:
        quartiles, old = calibration(rules).quartiles, calibration(rules).spare_deals
    else:
        quartiles, old = measure_quartiles(rules, sample), []
        write(rules, quartiles, deals=[], made=[])  # Finding deals reads the boundaries.
    found = [spare for one in Difficulty for spare in top_up(rules, one, old, spares).items()]
    write(
        rules,
        quartiles,
        deals=[[n, s.difficulty, s.proved_shortest, write_moves(s.line)] for n, s in found],
        made=[row for n in made_levels(rules) for row in make_spares(rules, n, made_spares)],
        puzzles=find_puzzles(rules),
    )


if __name__ == "__main__":
    add_game(find_rules(sys.argv[1]), keep="--keep" in sys.argv[2:])

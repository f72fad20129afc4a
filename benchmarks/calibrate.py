"""Writes winery/solver/games/GAME.json: the difficulty boundaries, and the spare deals.

python -m benchmarks.calibrate GAME [--keep]

With --keep, the boundaries stay, and so do the numbered spares that still have their grade.
"""

import json
import statistics
import sys
import time
from itertools import count, islice
from pathlib import Path

from benchmarks.tune import FIRST_DEAL
from winery import solver
from winery.engine.deals import deal
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import Rules, find_rules
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.solver.answers import Difficulty, Solution
from winery.solver.calibration import calibration
from winery.solver.kernel.jobs import DEALING_BUDGET, find_deal, find_gentle, grade
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.solving import decide, effort


def measure_quartiles(rules: Rules, sample: int) -> list[float]:
    deals = (deal(rules, number) for number in count(FIRST_DEAL))
    winnable = (one for one in deals if decide(Searcher(one), DEALING_BUDGET) >= 0)
    return [round(q, 1) for q in statistics.quantiles(map(effort, islice(winnable, sample)))]


def top_up(
    rules: Rules, difficulty: Difficulty, old: list[tuple[int, Solution]], wanted: int
) -> dict[int, Solution]:
    spares = {n: s for n, s in old if s.difficulty is difficulty is grade(deal(rules, n))}
    seeds = (f"{difficulty}{n}" for n in count())
    while len(spares) < wanted:
        spares.setdefault(*find_deal(rules, difficulty, next(seeds)))
    return spares


def write(rules: Rules, quartiles: list[float], deals: list[object], gentle: list[object]) -> None:
    numbered, made = (",\n".join(map(json.dumps, rows)) for rows in (deals, gentle))
    file = Path(solver.__file__).parent / "games" / f"{rules.id}.json"
    file.write_text(
        f'{{"quartiles": {quartiles}, "deals": [\n{numbered}\n], "gentle": [\n{made}\n]}}\n'
    )
    calibration.cache_clear()


def calibrate(rules: Rules, keep: bool = False) -> None:
    sample, spares, gentle_spares = (600, 8, 24) if rules in DAILY_GAMES else (200, 3, 6)
    if keep:
        quartiles, old = calibration(rules).quartiles, calibration(rules).spare_deals
    else:
        quartiles, old = measure_quartiles(rules, sample), []
        write(rules, quartiles, [], [])  # Finding deals reads the boundaries.
    found = [spare for one in Difficulty for spare in top_up(rules, one, old, spares).items()]
    started = time.process_time()
    made = [find_gentle(rules, f"{rules.id} gentle{n}") for n in range(gentle_spares)]
    print(f"{rules.name}: {(time.process_time() - started) / len(made):.2f} s a gentle deal")
    write(
        rules,
        quartiles,
        [[n, s.difficulty, s.proved_shortest, write_moves(s.line)] for n, s in found],
        [[write_board(cards), s.proved_shortest, write_moves(s.line)] for cards, s in made],
    )


if __name__ == "__main__":
    calibrate(find_rules(sys.argv[1]), keep="--keep" in sys.argv[2:])

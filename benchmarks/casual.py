"""How often the simulated casual players win each grade, as Markdown tables.

python -m benchmarks.casual [DEALS]

Gentle deals are the shipped spares. Each other grade has DEALS numbered deals, 40 unless given.
"""

import sys
from itertools import count
from random import Random
from statistics import fmean

from benchmarks.tune import FIRST_DEAL
from winery.engine.deals import deal
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY, Rules
from winery.solver.answers import Difficulty
from winery.solver.calibration import calibration
from winery.solver.kernel.casual.simulator import HELD_OUT, Model, Simulator
from winery.solver.kernel.jobs import DEALING_BUDGET, grade
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.solving import decide

GAMES_A_DEAL = 200


def graded(rules: Rules, each: int) -> dict[Difficulty, list[Position]]:
    found: dict[Difficulty, list[Position]] = {difficulty: [] for difficulty in Difficulty}
    numbers = count(FIRST_DEAL)
    while min(map(len, found.values())) < each:
        position = deal(rules, next(numbers))
        if decide(Searcher(position), DEALING_BUDGET) >= 0:
            found[grade(position)].append(position)
    print(f"{rules.name}, winnable deals by grade:", *map(len, found.values()), file=sys.stderr)
    return {difficulty: deals[:each] for difficulty, deals in found.items()}


def win_rates(deals: list[Position], model: Model) -> list[float]:
    random = Random(f"benchmark {model.name}")
    return [Simulator(one, random).results(model, GAMES_A_DEAL).won for one in deals]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def rates_row(name: str, deals: list[Position]) -> None:
    row(name, *(f"{fmean(win_rates(deals, model)):.0%}" for model in Model))


def main(each: int) -> None:
    gentle = {rules: dict(calibration(rules).gentle_deals) for rules in GAMES.values()}
    gentle = {rules: deals for rules, deals in gentle.items() if deals}
    row("", *(model.name.title() for model in Model))
    print("|---" * (len(Model) + 1) + "|")
    for rules, deals in gentle.items():
        rates_row(f"{rules.name}: gentle", list(deals))
        if rules in (WINERY, FORTRESS):
            for difficulty, numbered in graded(rules, each).items():
                rates_row(f"{rules.name}: {difficulty}", numbered)
    print()
    row("Gentle deals", "Follower wins 6 in 10", "Its worst deal", "Par", "Moves not home")
    print("|---" * 5 + "|")
    for rules, deals in gentle.items():
        held_out, lines = win_rates(list(deals), HELD_OUT), [par.line for par in deals.values()]
        row(
            rules.name,
            f"{sum(rate >= 0.6 for rate in held_out)} of {len(deals)}",
            f"{min(held_out):.0%}",
            round(fmean(map(len, lines))),
            round(fmean(sum(move.to != HOME for move in line) for line in lines)),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)

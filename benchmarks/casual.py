"""How often the simulated casual players win each level, as Markdown tables.

python -m benchmarks.casual [DEALS]

Levels 1 to 6 use the shipped spares. Each other level has DEALS numbered deals, 40 unless given,
and a quarter as many outside the main games.
"""

import sys
from collections.abc import Iterable
from functools import cache
from itertools import count, islice
from random import Random
from statistics import fmean

from scripts.tune import FIRST_DEAL
from winery.engine.deals import LAST_MADE_LEVEL, deal
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, KLONDIKE, WINERY, Rules
from winery.solver.answers import Difficulty
from winery.solver.calibration import calibration
from winery.solver.kernel.casual import HELD_OUT, SELECTORS, Simulator
from winery.solver.kernel.grading import grade, suits_numbered_levels
from winery.solver.kernel.preferences import Model

MADE_LEVELS = range(1, LAST_MADE_LEVEL + 1)
NUMBERED_LEVELS = dict(enumerate(Difficulty, MADE_LEVELS.stop))
FIRST_NUMBERED_LEVEL = min(NUMBERED_LEVELS)
MAIN_GAMES = (WINERY, FORTRESS)
MOST_PLAYED = (*MAIN_GAMES, KLONDIKE)
"""These ship with more spare deals."""
GAMES_A_DEAL = 200


def made_spares(rules: Rules) -> dict[int, list[Position]]:
    made = calibration(rules).made_deals
    return {level: [cards for cards, _ in spares] for level, spares in made.items()}


def numbered_deals(rules: Rules, level: int, each: int) -> list[Position]:
    """The first deals of one of the levels 7 to 10, counting from `FIRST_DEAL`."""
    numbers = (n for n in count(FIRST_DEAL) if _difficulty(rules, n) is NUMBERED_LEVELS[level])
    return [deal(rules, number) for number in islice(numbers, each)]


@cache
def _difficulty(rules: Rules, number: int) -> Difficulty | None:
    position = deal(rules, number)
    return grade(position) if suits_numbered_levels(position) else None


def win_rates(deals: list[Position], model: Model, games: int = GAMES_A_DEAL) -> list[float]:
    random = Random(f"benchmark {model.name}")
    return [Simulator(one, random).results(model, games).won for one in deals]


def mean_win_rate(
    deals: list[Position], models: Iterable[Model], games: int = GAMES_A_DEAL
) -> float:
    return fmean(fmean(win_rates(deals, model, games)) for model in models)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: object) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def print_main_game(rules: Rules, each: int) -> None:
    heading(f"{rules.name} level", *(model.name.title() for model in Model))
    numbered = {level: numbered_deals(rules, level, each) for level in NUMBERED_LEVELS}
    for level, deals in (made_spares(rules) | numbered).items():
        row(level, *(f"{mean_win_rate(deals, [model]):.0%}" for model in Model))


def print_other_games(each: int) -> None:
    def rates(deals: list[Position]) -> str:
        selectors, held_out = mean_win_rate(deals, SELECTORS), mean_win_rate(deals, [HELD_OUT])
        return f"{100 * selectors:.0f} / {100 * held_out:.0f}"

    heading("Level", *MADE_LEVELS, FIRST_NUMBERED_LEVEL)
    for rules in GAMES.values():
        if rules not in MAIN_GAMES:
            made = made_spares(rules)
            cells = [rates(made[level]) if level in made else "none" for level in MADE_LEVELS]
            row(rules.name, *cells, rates(numbered_deals(rules, FIRST_NUMBERED_LEVEL, each)))


def print_spread() -> None:
    heading("Level", "Follower's worst and best deal", "Par", "Moves not home")
    for rules in MAIN_GAMES:
        for level, spares in calibration(rules).made_deals.items():
            rates = win_rates([cards for cards, _ in spares], HELD_OUT)
            lines = [par.line for _, par in spares]
            row(
                f"{rules.name} {level}",
                f"{min(rates):.0%} to {max(rates):.0%}",
                round(fmean(map(len, lines))),
                round(fmean(sum(move.to != HOME for move in line) for line in lines)),
            )


def main(each: int) -> None:
    for rules in MAIN_GAMES:
        print_main_game(rules, each)
    print_other_games(max(each // 4, 1))
    print_spread()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)

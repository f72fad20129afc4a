"""How often par is proved, and at what cost in CPU time.

python -m benchmarks.par par [GAME…] | proofs [POSITIONS] | dailies [EACH]
"""

import sys
import time
from collections.abc import Callable
from statistics import fmean

from tests.known import WINS, table
from winery.engine.deals import deal
from winery.engine.position import Position
from winery.engine.rules import GAMES, WINERY
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.solver.answers import Difficulty, Solution
from winery.solver.kernel.jobs import DAILY_BUDGET, find_daily, find_deal
from winery.solver.kernel.shortening import prove_shortest, shortest
from winery.solver.kernel.solving import solve

SHORTEST = {(row["game"], int(row["deal"])): int(row["moves"]) for row in table("shortest.tsv")}


def par(*games: str) -> None:
    """As a stocked deal gets it."""
    for game in games or ("winery", "fortress", "freecell"):
        _report(game, shortest)


def proofs(positions: str = str(DAILY_BUDGET)) -> None:
    """The proof alone, as a daily gets it."""
    _report("winery", lambda position: prove_shortest(position, solve(position), int(positions)))


def dailies(each: str = "10") -> None:
    for rules in DAILY_GAMES:
        for difficulty in Difficulty:
            seconds, passed_over = [], 0
            for seed in map(str, range(int(each))):
                start = time.process_time()
                number, _ = find_daily(rules, difficulty, seed)
                seconds.append(time.process_time() - start)
                passed_over += number != find_deal(rules, difficulty, seed)[0]
            print(
                f"{rules.id} {difficulty}: {fmean(seconds):.2f} s a daily, "
                f"longest {max(seconds):.2f} s, first deal passed over in {passed_over} of {each}"
            )


def _report(game: str, find: Callable[[Position], Solution]) -> None:
    """On the deals of wins.tsv, or else of shortest.tsv. A proof at odds with them raises."""
    known = {int(row["deal"]): int(row["moves"]) for row in WINS if row["game"] == game}
    known = known or {number: moves for (its, number), moves in SHORTEST.items() if its == game}
    pars, seconds, unproved = [], [], []
    for number, reference in known.items():
        start = time.process_time()
        solution = find(deal(GAMES[game], number))
        seconds.append(time.process_time() - start)
        pars.append(moves := len(solution.line))
        if not solution.proved_shortest:
            unproved.append(number)
        elif moves > reference or moves != SHORTEST.get((game, number), moves):
            raise AssertionError(f"{game} {number} was wrongly proved to take {moves} moves")
    print(
        f"{game}: par {fmean(pars):.2f}, reference {fmean(known.values()):.2f}, "
        f"{len(known) - len(unproved)} of {len(known)} proved, {fmean(seconds):.2f} s a deal, "
        f"longest {max(seconds):.2f} s, unproved {unproved}"
    )


if __name__ == "__main__":
    shortest(deal(WINERY, 3))  # Compiles.
    parts: dict[str, Callable[..., None]] = {part.__name__: part for part in (par, proofs, dailies)}
    parts[sys.argv[1]](*sys.argv[2:])

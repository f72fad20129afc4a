"""The relatives beside Freecell Solver: every deal that it wins, we must win too.

python -m benchmarks.relatives
"""

from benchmarks.freecell_solver import WINERY_FLAGS, FreecellSolver
from winery.engine.deals import deal
from winery.engine.rules import GAMES
from winery.solver.kernel.best_first import Searcher
from winery.solver.kernel.solving import decide

FLAGS = {
    "vineyard": WINERY_FLAGS.replace("--freecells-num 2", "--freecells-num 0"),
    **{
        game: f"-g {game.replace('-', '_')}"
        for game in ("streets-and-alleys", "beleaguered-castle", "citadel", "good-measure")
    },
}


def compare(game: str, deals: int, iterations: int) -> tuple[list[int], list[int]]:
    """The deals that Freecell Solver wins within its budget, and those of them that we do not."""
    peer, rules = FreecellSolver(f"{FLAGS[game]} -mi {iterations}"), GAMES[game]
    theirs = [n for n in range(1, deals + 1) if peer.solves(peer.prepare(deal(rules, n)))]
    return theirs, [n for n in theirs if decide(Searcher(deal(rules, n))) < 0]


if __name__ == "__main__":
    for name in FLAGS:
        won, missed = compare(name, 200, 200_000)
        print(
            f"{name}: Freecell Solver wins {len(won)} of 200; we miss {missed or 'none'}",
            flush=True,
        )

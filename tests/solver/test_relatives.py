import pytest

from benchmarks.freecell_solver import LIBRARY
from benchmarks.relatives import FLAGS, compare
from tests.solver.sweeps import slow
from winery.engine.deals import deal
from winery.engine.rules import GAMES
from winery.solver.kernel.solving import solve


@pytest.mark.skipif(not LIBRARY, reason="needs freecell-solver-bin")
@pytest.mark.parametrize("game", [game if game == "citadel" else slow(game) for game in FLAGS])
def test_every_deal_that_freecell_solver_wins_we_win(game):
    won, missed = compare(game, 200 if game == "vineyard" else 30, 5000)
    assert won
    assert missed == []


def test_a_deal_that_only_a_long_attempt_wins_is_won():
    assert solve(deal(GAMES["streets-and-alleys"], 44)).line

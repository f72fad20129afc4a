import pytest

from benchmarks.freecell_solver import LIBRARY
from benchmarks.relatives import FLAGS, compare


@pytest.mark.skipif(not LIBRARY, reason="needs freecell-solver-bin")
@pytest.mark.parametrize("game", FLAGS)
def test_every_deal_that_freecell_solver_wins_we_win(game):
    won, missed = compare(game, 200 if game == "vineyard" else 30, 5000)
    assert won
    assert missed == []

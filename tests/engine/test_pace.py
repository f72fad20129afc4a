from tests.known import moves, winning_line
from winery.engine.analysis.pace import moves_lost
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS

START, PAR = deal(FORTRESS, 3), moves(winning_line("fortress", 3))


def test_moves_are_lost_in_the_tenth_in_which_they_were_wasted():
    parked = next(n for n, move in enumerate(PAR) if n > 40 and move.to.code != "f")
    line = [*PAR[:parked], PAR[parked], PAR[parked], *PAR[parked:]]
    stage = START.after(PAR[:parked]).cards_home * 10 // 52
    assert moves_lost(START, line, PAR) == [2 * (n == stage) for n in range(10)]


def test_a_game_given_up_has_only_the_tenths_that_it_reached():
    assert moves_lost(START, PAR[:-21], PAR) == [0] * (START.after(PAR[:-21]).cards_home * 10 // 52)

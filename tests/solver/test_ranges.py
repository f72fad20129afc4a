from dataclasses import replace
from functools import reduce

import pytest

from scripts.tune import as_json
from tests.solver.sweeps import every_game_sampled
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.position import Position
from winery.engine.rules import GAMES, WINERY
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.encoding import layout
from winery.solver.kernel.nodes import GAVE_UP
from winery.solver.kernel.ranges import checked_line, decide_deals
from winery.solver.kernel.solving import WEIGHTS_FOLDER, decide, read_tuned, solve


@every_game_sampled("winery", "freecell", "citadel", "klondike")
def test_a_range_has_the_verdicts_of_single_deals_and_lines_that_the_engine_plays(rules):
    numbers = (*range(1, 6), LAST_DEAL)
    for number, (verdict, line, _) in zip(numbers, decide_deals(rules, numbers), strict=True):
        assert verdict == solve(position := deal(rules, number)).verdict
        assert reduce(Position.play, read_printed_moves(line), position).is_won == bool(line)
        assert bool(line) == (verdict == "winnable")


def test_a_hasty_search_that_runs_out_of_positions_proves_nothing():
    searcher = Searcher(deal(WINERY, 185))  # It needs a card taken back.
    assert searcher.run(Weights(), Limits(500_000, hasty=True)) == GAVE_UP
    assert searcher.positions_seen < 400_000
    assert decide(searcher) >= 0


def test_a_line_that_breaks_the_rules_or_does_not_win_is_refused():
    searcher = Searcher(position := deal(WINERY, 185))
    line, dealt = searcher.line(won := decide(searcher)), layout(position)
    assert checked_line(WINERY, searcher.game, *dealt, won) == write_moves(line)
    for rules, cards, node in (
        (WINERY, dealt, 1),
        (WINERY, layout(deal(WINERY, 1)), won),
        (replace(WINERY, takes_back=False), dealt, won),
        (replace(WINERY, refills=False), dealt, won),
        (replace(WINERY, cells=1), (dealt[0][:-1], dealt[1]), won),
        (replace(WINERY, building=GAMES["fortress"].building), dealt, won),
    ):
        with pytest.raises(AssertionError, match="does not win"):
            checked_line(rules, searcher.game, *cards, node)


def test_freecell_11982_is_lost_and_its_neighbours_are_not():
    found = decide_deals(GAMES["freecell"], range(11981, 11984))
    assert [verdict for verdict, *_ in found] == ["winnable", "lost", "winnable"]


@pytest.mark.parametrize("path", sorted(WEIGHTS_FOLDER.iterdir()), ids=lambda path: path.stem)
def test_weights_are_written_as_they_are_read(path):
    assert as_json(read_tuned(path.stem)) == path.read_text()

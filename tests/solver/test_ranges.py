from dataclasses import replace

import pytest

from scripts.tune import as_json
from tests.solver.sweeps import every_game_sampled
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import GAMES, WINERY
from winery.solver.kernel.ranges import _layout, solve_deals
from winery.solver.kernel.search.replay import checked_line
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.search.strategies import WEIGHTS_FOLDER, read_tuned
from winery.solver.kernel.solving import decide, solve


@every_game_sampled("winery", "freecell", "citadel", "klondike")
def test_a_range_has_the_lines_that_the_engine_plays(rules):
    numbers = (*range(1, 6), LAST_DEAL)
    together, singly = solve_deals(rules, numbers), [solve(deal(rules, n)) for n in numbers]
    assert [(s.verdict, s.line) for s in together] == [(s.verdict, s.line) for s in singly]


def test_a_line_that_breaks_the_rules_or_does_not_win_is_refused():
    searcher = Searcher(position := deal(WINERY, 185))
    line, layout = searcher.line(won := decide(searcher)), _layout(position)
    assert checked_line(WINERY, searcher._game, *layout, won) == write_moves(line)
    for rules, cards, node in (
        (WINERY, layout, 1),
        (WINERY, _layout(deal(WINERY, 1)), won),
        (replace(WINERY, takes_back=False), layout, won),
        (replace(WINERY, refills=False), layout, won),
        (replace(WINERY, cells=1), (layout[0][:-1], layout[1]), won),
        (replace(WINERY, building=GAMES["fortress"].building), layout, won),
    ):
        with pytest.raises(AssertionError, match="does not win"):
            checked_line(rules, searcher._game, *cards, node)


def test_freecell_11982_is_lost_and_its_neighbours_are_not():
    found = solve_deals(GAMES["freecell"], range(11981, 11984))
    assert [solution.verdict for solution in found] == ["winnable", "lost", "winnable"]


@pytest.mark.parametrize("path", sorted(WEIGHTS_FOLDER.iterdir()), ids=lambda path: path.stem)
def test_weights_are_written_as_they_are_read(path):
    assert as_json(read_tuned(path.stem)) == path.read_text()

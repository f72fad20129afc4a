from dataclasses import replace

import pytest

from benchmarks.tune import as_json
from winery.engine.deals import deal
from winery.engine.rules import GAMES, WINERY
from winery.solver.kernel.search.replay import replay
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.search.strategies import WEIGHTS_FOLDER, read_tuned
from winery.solver.kernel.solving import decide, solve, solve_deals


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_a_range_has_the_lines_that_the_engine_plays(rules):
    together = solve_deals(rules, range(1, 7))
    singly = [solve(deal(rules, number)) for number in range(1, 7)]
    assert [(s.verdict, s.line) for s in together] == [(s.verdict, s.line) for s in singly]


def test_steps_that_break_the_rules_or_do_not_win_are_refused():
    searcher = Searcher(position := deal(WINERY, 185))
    line = searcher.line(won := decide(searcher))
    steps = searcher.replay_moves(won)
    assert replay(position, steps) == line
    for start, wrong in (
        (position, steps[:-1]),
        (position, steps[::-1]),
        (replace(position, rules=replace(WINERY, takes_back=False)), steps),
        (replace(position, rules=replace(WINERY, refills=False)), steps),
        (replace(position, rules=replace(WINERY, building=GAMES["fortress"].building)), steps),
    ):
        with pytest.raises(AssertionError, match="does not win"):
            replay(start, wrong)


def test_freecell_11982_is_lost_and_its_neighbours_are_not():
    found = solve_deals(GAMES["freecell"], range(11981, 11984))
    assert [solution.verdict for solution in found] == ["winnable", "lost", "winnable"]


@pytest.mark.parametrize("path", sorted(WEIGHTS_FOLDER.iterdir()), ids=lambda path: path.stem)
def test_weights_are_written_as_they_are_read(path):
    assert as_json(read_tuned(path.stem)) == path.read_text()

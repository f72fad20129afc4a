import shutil
from dataclasses import replace

import pytest

from scripts import add_game
from winery.engine.deals import deal
from winery.engine.rules import GAMES, Building
from winery.solver import calibration
from winery.solver.answers import Difficulty


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_one_command_writes_all_of_a_new_games_data_and_no_other_games(tmp_path, monkeypatch):
    shutil.copytree(calibration.GAMES_FOLDER, tmp_path, dirs_exist_ok=True)
    for module in (calibration, add_game):
        monkeypatch.setattr(module, "GAMES_FOLDER", tmp_path)
    before = files_in(tmp_path)
    rules = replace(
        GAMES["freecell"], id="cellar", name="Cellar", cells=1, building=Building.ANY_SUIT
    )

    add_game.add_game(rules)

    after, data = files_in(tmp_path), calibration.calibration(rules)
    del after["cellar.json"]
    assert after == before
    assert [par.difficulty for _, par in data.spare_deals[::3]] == list(Difficulty)
    assert all(deal(rules, number).after(par.line).is_won for number, par in data.spare_deals)
    assert [cards.after(par.line).is_won for cards, par in data.made_deals[1]] == [True] * 6
    assert [puzzle.taps for puzzle in calibration.spare_puzzles(rules)] == [3, 4, 5, 6]

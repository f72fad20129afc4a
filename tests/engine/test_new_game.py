"""A game that has only been declared works everywhere that does not need the solver's data."""

import json
import subprocess
import sys

import pytest

PROGRAM = """
import json
from winery.engine import rules

cellar = rules.Rules("cellar", "Cellar", piles=8, cells=2, building=rules.Building.ANY_SUIT)
rules.GAMES[cellar.id] = cellar
rules.OPEN_GAMES += (cellar,)

import winery.bot.features
from winery.bot.display.choices import GAME_CHOICES, game_options
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board, write_portable_board
from winery.engine.notation.descriptions import describe_rules
from winery.engine.notation.typed_lines import play_line
from tests.render.pictures import compose
from winery.render.board import Scene

game = play_line(History(deal(rules.find_rules("Cellar"), 1)), "a>6", autoplay=False)
print(json.dumps({
    "menu": game_options(lesser=True)[-1].label,
    "command": GAME_CHOICES[-1].name,
    "rule": describe_rules(cellar)[1],
    "move": game.last_move.code,
    "pasted": read_board(write_portable_board(game.position)) == game.position,
    "picture": compose(Scene.of(game)).size,
}))
"""


@pytest.mark.slow
def test_a_declared_game_is_offered_played_pasted_and_drawn():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM])
    assert json.loads(printed) == {
        "menu": "Cellar",
        "command": "Cellar",
        "rule": "An uncovered card goes on one that is one rank higher, of any suit.",
        "move": "2H>6",
        "pasted": True,
        "picture": [1100, 700],
    }

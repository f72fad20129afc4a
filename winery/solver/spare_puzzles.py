"""Puzzles found beforehand, by `python -m benchmarks.puzzles`."""

import json
from functools import cache
from importlib.resources import files

from winery.engine.cards import CARDS
from winery.engine.notation.board_text import read_printed_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.puzzles import Puzzle
from winery.engine.rules import Rules


@cache
def spare_puzzles(rules: Rules) -> list[Puzzle]:
    """Puzzles to use until others are ready, as on a first start. The shortest come first."""
    games = json.loads((files("winery.solver") / "spare_puzzles.json").read_bytes())
    return [
        Puzzle(read_printed_board(board, rules), CARDS[goal], read_printed_moves(line))
        for goal, line, board in games.get(rules.id, [])
    ]

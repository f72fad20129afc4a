"""Reads the data that ships for each game. `python -m scripts.add_game GAME` writes it."""

import json
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from winery.engine.cards import CARDS
from winery.engine.notation.board_text import read_printed_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.position import Position
from winery.engine.puzzles import Puzzle
from winery.engine.rules import Rules
from winery.solver.answers import Difficulty, Solution, Verdict
from winery.solver.rule_kinds import is_plain

GAMES_FOLDER = Path(__file__).parent / "games"


@dataclass(frozen=True)
class Calibration:
    quartiles: list[float]
    """The quartiles of `effort` over winnable deals, which separate the four difficulties."""
    spare_deals: list[tuple[int, Solution]]
    """Solved deals of every difficulty, to use until others are ready, as on a first start."""
    made_deals: dict[int, list[tuple[Position, Solution]]]
    """Spares with their pars, for each of the levels 1 to 6 that the game has."""

    def grade(self, effort: float) -> Difficulty:
        return list(Difficulty)[bisect_left(self.quartiles, effort)]


@cache
def calibration(rules: Rules) -> Calibration:
    data = _read(rules)
    deals = [
        (number, Solution(Verdict.WINNABLE, read_printed_moves(line), proved, Difficulty(grade)))
        for number, grade, proved, line in data["deals"]
    ]
    made: dict[int, list[tuple[Position, Solution]]] = {}
    for level, board, line in data["made"]:
        par = Solution(Verdict.WINNABLE, read_printed_moves(line), proved_shortest=is_plain(rules))
        made.setdefault(level, []).append((read_printed_board(board, rules), par))
    return Calibration(data["quartiles"], deals, made)


@cache
def spare_puzzles(rules: Rules) -> list[Puzzle]:
    """Return puzzles to use until others are ready, the shortest first."""
    return [
        Puzzle(read_printed_board(board, rules), CARDS[goal], read_printed_moves(line))
        for goal, line, board in _read(rules)["puzzles"]
    ]


def _read(rules: Rules) -> Any:
    return json.loads((GAMES_FOLDER / f"{rules.id}.json").read_bytes())

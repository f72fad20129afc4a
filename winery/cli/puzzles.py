"""`winery puzzle`."""

import json
from typing import Annotated

import typer

from winery.cli.options import AsJson, GameName
from winery.engine.errors import Refusal
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.puzzles import TAPS, Puzzle
from winery.engine.rules import find_rules
from winery.engine.text import listed, quoted
from winery.solver.client import Solver


def puzzle(
    game: GameName,
    seed: Annotated[int, typer.Option(metavar="N", help="The same number, the same puzzle.")],
    difficulty: Annotated[str, typer.Option(metavar="D", help=f"{listed(TAPS, 'or')}.")] = "easy",
    as_json: AsJson = False,
) -> None:
    """Print a puzzle: a card to send home in the fewest taps."""
    rules = find_rules(game)
    lengths = TAPS.get(difficulty.lower())
    if lengths is None:
        raise Refusal(f"--difficulty takes {listed(TAPS, 'or')}, not {quoted(difficulty)}.")
    taps = lengths[seed % len(lengths)]
    with Solver() as solver:
        found = solver.submit("find_puzzle", rules, taps, str(seed)).result()
    print(_json(found) if as_json else _text(found))


def _json(puzzle: Puzzle) -> str:
    return json.dumps(
        {
            "board": write_board(puzzle.position),
            "goal": puzzle.goal.code,
            "taps": puzzle.taps,
            "line": [move.code for move in puzzle.line],
        }
    )


def _text(puzzle: Puzzle) -> str:
    return (
        f"{write_board(puzzle.position)}\n"
        f"Get {puzzle.goal} home in {puzzle.taps} taps.\n"
        f"Answer: {write_moves(puzzle.line)}"
    )

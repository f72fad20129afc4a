"""`winery puzzle`, which makes a puzzle and prints it with its answer."""

import json
from typing import Annotated

import typer

from winery.cli.options import AsJson, GameName
from winery.engine.errors import Refusal
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.puzzles import TAPS_BY_GRADE, require_puzzles
from winery.engine.rules import find_rules
from winery.engine.text import listed, quoted
from winery.solver.client import Solver


def puzzle(
    game: GameName,
    seed: Annotated[int, typer.Option(metavar="N", help="The same N gives the same puzzle.")],
    difficulty: Annotated[
        str, typer.Option(metavar="D", help=f"{listed(TAPS_BY_GRADE, 'or')}.")
    ] = "easy",
    as_json: AsJson = False,
) -> None:
    """Print a puzzle: a card to send home in the fewest taps."""
    require_puzzles(rules := find_rules(game))
    lengths = TAPS_BY_GRADE.get(difficulty.lower())
    if lengths is None:
        raise Refusal(
            f"--difficulty takes {listed(TAPS_BY_GRADE, 'or')}, not {quoted(difficulty)}."
        )
    taps = lengths[seed % len(lengths)]
    with Solver() as solver:
        found = solver.submit("find_puzzle", rules, taps, str(seed)).result()
    board, line = write_board(found.position), [move.code for move in found.line]
    if as_json:
        result = {"board": board, "goal": found.goal.code, "taps": found.taps, "line": line}
        print(json.dumps(result))
    else:
        print(board)
        print(f"Get {found.goal} home in {found.taps} taps.")
        print(f"Answer: {write_moves(found.line)}")

"""`winery deal`, `replay` and `render`, which need neither Discord nor a database."""

import json
from pathlib import Path
from typing import Annotated

import typer

from winery.cli import options
from winery.cli.options import AsJson, Autoplay, BoardFile, DealNumber, GameName, starting_position
from winery.engine.deals import read_deal_number
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.typed_lines import play_line
from winery.render.board import Scene, draw_board


def deal(
    game: GameName, number: Annotated[int, typer.Argument(metavar="N", parser=read_deal_number)]
) -> None:
    """Print a numbered deal as text."""
    print(write_board(starting_position(game, number, None)), end="")


def replay(
    game: GameName,
    moves: Annotated[list[str] | None, typer.Argument(help="Moves, such as '8d 2h>3'.")] = None,
    number: DealNumber = None,
    board: BoardFile = None,
    autoplay: Autoplay = True,
    as_json: AsJson = False,
) -> None:
    """Play moves on a board and print the position that they lead to."""
    start = History(starting_position(game, number, board))
    history = play_line(start, " ".join(moves or ()), autoplay=autoplay)
    position, legal = history.position, history.position.legal_moves()
    if as_json:
        result = {
            "board": write_board(position),
            "moves": [move.code for move in history.moves],
            "legal": [move.code for move in legal],
            "won": position.is_won,
        }
        print(json.dumps(result))
        return
    print(write_board(position))
    made = options.counted_moves(len(history.moves))
    if position.is_won:
        print(f"Won in {made}.")
    else:
        print(f"After {made}. Legal: {write_moves(legal) or 'none'}")


def render(
    game: GameName,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="A PNG to write.")],
    number: DealNumber = None,
    board: BoardFile = None,
    moves: Annotated[str, typer.Option(help="Moves to play first.")] = "",
    autoplay: Autoplay = True,
    four_colour: Annotated[bool, typer.Option("--four-colour", help="Use 4 suit colours.")] = False,
) -> None:
    """Draw a board as the bot does."""
    history = play_line(History(starting_position(game, number, board)), moves, autoplay=autoplay)
    try:
        output.write_bytes(draw_board(Scene.of(history, four_colour=four_colour)))
    except OSError as error:
        raise Refusal(f"{output} cannot be written: {error.strerror}.") from None

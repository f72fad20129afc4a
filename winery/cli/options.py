"""The arguments, options and progress bar that several commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from winery.engine.deals import deal, read_deal_number
from winery.engine.errors import Refusal
from winery.engine.notation.board_readings import LARGEST_BOARD
from winery.engine.notation.board_text import read_board
from winery.engine.position import Position
from winery.engine.rules import GAMES, Rules, find_rules
from winery.engine.text import decode

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"One of: {', '.join(GAMES)}.")]
DealNumber = Annotated[
    int | None,
    typer.Option("--deal", metavar="N", parser=read_deal_number, help="A numbered deal."),
]
BoardFile = Annotated[
    Path | None, typer.Option("--board", metavar="FILE", help="A board as text; - reads a pipe.")
]
Autoplay = Annotated[bool, typer.Option(help="Send safe cards home after each move.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def starting_position(game: str, number: int | None, board: Path | None) -> Position:
    rules = find_rules(game)
    if number is not None and board is None:
        return deal(rules, number)
    if board is not None and number is None:
        return read_board_file(board, rules)
    raise Refusal("Give either --deal N or --board FILE.")


def read_board_file(path: Path, rules: Rules) -> Position:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            # This many bytes exceed the limit in any encoding, so the rest need not be read.
            data = file.read(4 * LARGEST_BOARD)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    return read_board(decode(data), rules)


def counted_moves(count: int) -> str:
    return f"{count:,} move{'' if count == 1 else 's'}"


def progress_bar(*, wanted: bool = True) -> Progress:
    """Return a progress bar, which is drawn on standard error if that is a terminal."""
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        disable=not (wanted and sys.stderr.isatty()),
        redirect_stdout=sys.stdout.isatty(),
        transient=True,
    )

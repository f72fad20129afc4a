"""`winery solve` and `winery puzzle`, which run the solver."""

import json
import re
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import starmap
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from winery.cli import options
from winery.cli.options import AsJson, DealNumber, GameName, progress_bar, read_board_file
from winery.engine.deals import deal, shuffle
from winery.engine.errors import Refusal
from winery.engine.moves import count_moves
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.puzzles import TAPS_BY_GRADE, require_puzzles
from winery.engine.rules import Rules, find_rules
from winery.engine.text import normalise, quoted
from winery.solver.answers import Verdict
from winery.solver.client import Solver
from winery.solver.pool import run_jobs, usable_cores
from winery.words import all_of, one_of

_DEALS_PER_JOB = 500
"""Starting a second worker process does not pay for a range shorter than this."""


class _Result(NamedTuple):
    verdict: str
    line: str
    seconds: float
    proved_shortest: bool = False


def solve(
    game: GameName,
    number: DealNumber = None,
    deals: Annotated[str | None, typer.Option(metavar="A-B", help="A range of deals.")] = None,
    boards: Annotated[
        list[Path] | None, typer.Option("--board", metavar="FILE", help="A board; may repeat.")
    ] = None,
    par: Annotated[bool, typer.Option("--par", help="Look for the shortest win.")] = False,
    as_json: AsJson = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="How many cores to use; all, if not given.")
    ] = None,
) -> None:
    """Say whether deals or boards can be won, and how."""
    rules = find_rules(game)
    if [number, deals, boards].count(None) != 2:
        raise Refusal("Give one of --deal N, --deals A-B or --board FILE.")
    if jobs is not None and jobs < 1:
        raise Refusal(f"--jobs takes a number from 1 up, not {jobs}.")
    wanted = boards or _deal_numbers(deals or "", number)
    sources: Sequence[int | Path] = wanted
    solutions = _solutions(rules, wanted, par, min(jobs or usable_cores(), usable_cores()))
    tally: Counter[str] = Counter()
    with closing(solutions), progress_bar(wanted=len(sources) > 1) as bar:
        for source, result in zip(sources, bar.track(solutions, len(sources)), strict=True):
            tally[result.verdict] += 1
            print(_json(source, result) if as_json else _text(source, result, len(sources) < 2))
    if len(sources) > 1 and not as_json:
        print(f"{all_of(f'{tally[verdict]:,} {verdict}' for verdict in Verdict)}.")


def _deal_numbers(text: str, single: int | None) -> range:
    if single is not None:
        first = last = single
    elif found := re.fullmatch(r"\s*(\d{1,12})\s*(?:-|\.\.)\s*(\d{1,12})\s*", normalise(text)):
        first, last = int(found[1]), int(found[2])
    else:
        raise Refusal(f"--deals takes a range such as 1-100, not {quoted(text)}.")
    if first > last:
        raise Refusal(f"--deals runs upwards, so write {last}-{first}.")
    for end in (first, last):
        shuffle(end)  # This refuses an invalid deal number before any solving starts.
    return range(first, last + 1)


def _solutions(
    rules: Rules, sources: range | list[Path], par: bool, workers: int
) -> Generator[_Result, None, None]:
    if isinstance(sources, range) and not par:
        starts = range(0, len(sources), _DEALS_PER_JOB)
        batches = ((rules, sources[start : start + _DEALS_PER_JOB]) for start in starts)
        with closing(run_jobs("decide_deals", batches, workers)) as solved:
            for batch in solved:
                yield from starmap(_Result, batch)
    else:
        positions = (
            (deal(rules, number) for number in sources)
            if isinstance(sources, range)
            else [read_board_file(path, rules) for path in sources]
        )
        with closing(run_jobs("shortest" if par else "solve", zip(positions), workers)) as solved:
            for one in solved:
                yield _Result(one.verdict, write_moves(one.line), one.seconds, one.proved_shortest)


def _json(source: int | Path, result: _Result) -> str:
    """Write a result as JSON, by hand, since `json.dumps` would add a tenth to a range's time."""
    moves = result.line and '"' + result.line.replace(" ", '", "') + '"'
    return (
        f'{{"deal": {source if isinstance(source, int) else "null"}, '
        f'"verdict": "{result.verdict}", "line": [{moves}], '
        f'"proved_shortest": {str(result.proved_shortest).lower()}, '
        f'"seconds": {result.seconds:.6f}}}'
    )


def _text(source: int | Path, result: _Result, with_line: bool) -> str:
    text = f"{f'Deal {source}' if isinstance(source, int) else source}: {result.verdict}"
    if result.verdict == Verdict.WINNABLE:
        text += f" in {options.counted_moves(count_moves(result.line))}"
        text += ", proved shortest" * result.proved_shortest
        text += f"\n{result.line}" * with_line
    return text


def puzzle(
    game: GameName,
    seed: Annotated[int, typer.Option(metavar="N", help="The same N gives the same puzzle.")],
    difficulty: Annotated[
        str, typer.Option(metavar="D", help=f"One of: {', '.join(TAPS_BY_GRADE)}.")
    ] = "easy",
    as_json: AsJson = False,
) -> None:
    """Print a puzzle: a card to send home in the fewest taps."""
    require_puzzles(rules := find_rules(game))
    lengths = TAPS_BY_GRADE.get(difficulty.lower())
    if lengths is None:
        raise Refusal(f"--difficulty takes {one_of(TAPS_BY_GRADE)}, not {quoted(difficulty)}.")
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

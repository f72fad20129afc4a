"""Measures the CPU time to read the costliest known texts, compared with a published solution.

python -m benchmarks.readers
"""

import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.board_readings import board_readings
from winery.engine.notation.board_text import read_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES
from winery.play.calendar.typed_times import find_start, read_day
from winery.play.calendar.zone_names import zones_like

CASES = Path(__file__).parent.parent / "tests" / "cases"
NOW = datetime(2026, 12, 23, 14, tzinfo=UTC)


def seconds(read: Callable[[str], object], text: str) -> float:
    def once() -> None:
        with suppress(Refusal):
            read(text)

    return min(timeit.repeat(once, timer=time.process_time, repeat=5, number=1))


def main() -> None:
    long_runs = History(read_board((CASES / "inputs/freecell-long-runs.txt").read_text()))
    play = partial(play_line, long_runs, autoplay=True)
    solve = partial(play_line, History(deal(GAMES["freecell"], 1)), autoplay=True)
    usual = seconds(solve, (CASES / "fc-solve-1.txt").read_text())
    print(f"A solution of FreeCell 1 takes {usual * 1000:.1f} ms.")
    texts: dict[str, tuple[Callable[[str], object], str]] = {
        "21 moves with many readings": (play, "24 35 42 53 " * 5 + "88"),
        "81 moves with many readings": (play, "24 35 42 53 " * 20 + "88"),
        "1,332 legal moves": (play, "2a a2 " * 666),
        "Moves: 3,999 of …": (play, "…" * 3999 + "!"),
        "Moves: 4,000 accents": (play, "\u0301\u0316" * 2000),
        "Board: 3,999 ligatures": (board_readings, "ﷺ" * 3999),
        "Board: 16 KiB of letters": (board_readings, "D " * 8192),
        "Board: 16 KiB of blank lines": (board_readings, "\n" * 16384),
        "Start": (partial(find_start, now=NOW, zone=UTC), "30 2 8 y 1 y 2 horas russia"),
        "Day": (partial(read_day, today=NOW.date()), "30 20:30 to 12 to 12 to 2 at 8"),
        "Suggested zones": (zones_like, "a"),
    }
    for name, (read, text) in texts.items():
        print(f"{name:30} {seconds(read, text) / usual:6.2f} times that")


if __name__ == "__main__":
    main()

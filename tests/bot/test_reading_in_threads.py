"""Text that may take long to read is read in a thread, so that nobody else waits for it."""

import threading

import pytest

from tests.known import CASES
from winery.engine.notation import board_lines, board_readings, standard_notation

LONG_RUNS = (CASES / "inputs/freecell-long-runs.txt").read_text()
MANY_READINGS = "24 35 42 53 " * 5 + "88"


@pytest.fixture
def on_the_loop(monkeypatch):
    """For each search of a line and each reading of a pasted `foo`, whether the loop did it."""
    found = set()

    def watch(module, name, counts):
        real = getattr(module, name)

        def watched(first, *others):
            if counts(first):
                found.add(threading.current_thread() is threading.main_thread())
            return real(first, *others)

        monkeypatch.setattr(module, name, watched)

    watch(standard_notation, "_search", bool)
    watch(board_readings, "read_lines", lambda text: "foo" in text)
    watch(board_lines, "read_lines", lambda text: "foo" in text)
    return found


async def test_a_pasted_board(room, on_the_loop):
    one = room.join("one")
    await one.submit(await one.slash("import"), "foo " * 1000)
    assert on_the_loop == {False}


async def test_suggested_moves(room, on_the_loop):
    one = room.join("one")
    await one.submit(await one.slash("import"), LONG_RUNS)
    assert await one.suggestions(MANY_READINGS) == []
    assert on_the_loop == {False}


async def test_typed_moves(room, on_the_loop):
    one = room.join("one")
    await one.submit(await one.slash("import"), LONG_RUNS)
    await one.slash("move", moves=MANY_READINGS)
    assert on_the_loop == {False}

"""How much of the source a reader has to open to follow one tap."""

import sys
import threading
from pathlib import Path

import pytest

import winery

SOURCE = Path(winery.__file__).parent
MOST_FILES = 40


@pytest.fixture
def files_run():
    """The files whose functions run. Only threads that start after this fixture are watched."""
    files = set()

    def note(frame, event, _argument):
        if event == "call":
            files.add(frame.f_code.co_filename)

    threading.setprofile(note)
    sys.setprofile(note)
    yield files
    sys.setprofile(None)
    threading.setprofile(None)


@pytest.mark.slow
async def test_a_tap_runs_through_few_source_files(files_run, room, one):
    """The same tap is made and undone first, so that its sprites are drawn and its SQL compiled."""
    board = await one.press(await one.slash("new", deal=1), "8♦", "2♥", "Undo")
    await room.chore()  # It rates the deal. One that the bot deals is rated already.
    files_run.clear()
    await one.press(board, "2♥")
    paths = [Path(name) for name in files_run.copy()]
    ours = sorted(str(path.relative_to(SOURCE)) for path in paths if path.is_relative_to(SOURCE))
    assert {"bot/client.py", "play/game/seats.py", "render/board.py"} <= set(ours)
    assert len(ours) <= MOST_FILES, " ".join(ours)

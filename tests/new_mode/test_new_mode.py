"""A mode is two files and three lists, as docs/contributing.md says, and shared code names none."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import winery

HERE, PACKAGE = Path(__file__).parent, Path(winery.__file__).parent
SOLO_ENTRY = re.compile(r'(?m)^.*(SOLO = "solo"|Solo(Mode|View)).*\n')


def add_allowance(line):
    """Follow a line that lists the solo mode with one like it."""
    added = line[0].replace("SOLO", "ALLOWANCE").replace("Solo", "Allowance")
    return line[0] + added.replace("solo", "allowance")


@pytest.mark.slow
def test_a_stateful_mode_needs_only_its_two_files_and_three_lists(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "winery")
    for layer in ("play", "bot"):
        shutil.copy(HERE / f"{layer}.py", copy / layer / "modes" / "allowance.py")
    for listing in ("data/game/games.py", "play/modes/__init__.py", "bot/features.py"):
        source = (copy / listing).read_text("utf-8")
        (copy / listing).write_text(SOLO_ENTRY.sub(add_allowance, source), "utf-8")
    ran = subprocess.run(
        [sys.executable, "-m", "tests.new_mode.scenario"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(HERE.parents[1])},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == {
        "refusal": "You have no undos left.",
        "can undo": False,
        "heading": "**Fortress allowance** · one",
        "after a restart": "Undos left: 1",
        "stats": [
            "**Fortress** · won 0 of 1 · now level 1",
            "**Allowance** · borrowed 1",
        ],
        "download": [{"left": 1}, [1]],
        "the daily's cards": "Those cards are today's Fortress daily. They cannot be played "
        "anywhere else for now. Try again when that daily has closed everywhere.",
        "erased": {"undos_borrowed": [0]},
        "mark": True,
    }


@pytest.mark.parametrize(
    "shared",
    [
        *("bot/game", "bot/core", "bot/display", "bot/outbox", "bot/pages"),
        *("play/game", "play/players", "play/runtime", "play/server"),
    ],
)
def test_shared_code_names_no_mode(shared):
    files = list((PACKAGE / shared).glob("*.py"))
    assert len(files) > 3
    named = re.compile(r"ModeName\.[A-Z]|game\.mode (==|!=|is|in)\b")
    assert [path.name for path in files if named.search(path.read_text("utf-8"))] == []

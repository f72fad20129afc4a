import json
import re

import pytest

from tests.compatibility.in_play import answers
from tests.loopback.launch import redirections
from tests.released import IN_PLAY, load_into
from winery.data.storage.backup import restore
from winery.data.storage.database import connect
from winery.data.storage.sqlite_files import read_only

REWORDED = {
    "6020519": {
        r"run of (\d+)": r"\1 in a row",
        r"best run (\d+)": r"best \1 in a row",
        "Only a card's button costs a tap": "Tap a card's button. Undo is free",
        r"Right on par \(\d+, proved shortest\)": "Right on par, the shortest win.",
        r"^(\d+ s) · no undos": r"⏱️ \1",
        "here so far": "here",
        r" · Next deal (<t:\d+:R>)": r"\n-# The next daily comes \1.",
        r"\n-# 1 day in Mar.*|\n.*won 0 of 0.*|\n-# The last 6 weeks.*": "",
    },
    # A break in a daily now counts as five minutes.
    "c0cccae": {r"(Fortress daily, .*\n.*\n.*\n⏱️) 1 h 0 min": r"\1 5 min 0 s"},
}
"""A release's words, and today's for the same fact. The last are no longer said."""
RISES = {
    "6020519": {"daily": 4, "practice": 6, "challenge": 4, "race": 4},
    "c0cccae": {"daily": 4, "practice": 6, "challenge": 4, "race": 5},
}
"""The level to which each of these wins now raises its player, which the release did not do."""


def reworded(lines, release):
    text = "\n".join(lines)
    for then, now in REWORDED.get(release, {}).items():
        text = re.sub(then, now, text, flags=re.M)
    return text.splitlines()


@pytest.mark.both_databases
@pytest.mark.parametrize("sample", IN_PLAY, ids=lambda path: path.stem)
async def test_a_game_of_every_mode_goes_on_as_it_did_in_its_release(
    sample, database_url, solver, discord, monkeypatch
):
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(load_into, sample)
    record = json.loads(sample.with_suffix(".steps").read_text("utf-8"))
    release = sample.stem.partition("-")[0]
    expected = {step: reworded(lines, release) for step, lines in record["answers"].items()}
    for step, level in RISES[release].items():
        expected[step].insert(4, f"⬆️ You are up to **level {level}**.")
    assert await answers(record, database_url, solver, discord) == expected


def test_a_released_backup_restores_every_row_of_its_database(tmp_path):
    (backup,) = IN_PLAY[0].parent.glob("c0cccae-*.sql.xz")
    restore(backup, tmp_path / "winery.db")
    with (
        read_only(tmp_path / "winery.db") as restored,
        read_only(backup.with_name("c0cccae-in-play.sqlite")) as original,
    ):
        assert list(restored.iterdump()) == list(original.iterdump())

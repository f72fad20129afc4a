import json
import re

import pytest

from tests.compatibility.in_play import answers
from tests.loopback.launch import redirections
from tests.released import IN_PLAY, load_into
from winery.data.storage.database import connect

REWORDED = {
    r"run of (\d+)": r"\1 in a row",
    r"best run (\d+)": r"best \1 in a row",
    "Only a card's button costs a tap": "Tap a card's button. Undo is free",
}
"""A release's words, and today's for the same fact."""


@pytest.mark.both_databases
@pytest.mark.parametrize("sample", IN_PLAY, ids=lambda path: path.stem)
async def test_a_game_of_every_mode_goes_on_as_it_did_in_its_release(
    sample, database_url, solver, discord, monkeypatch
):
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(load_into, sample)
    steps = sample.with_suffix(".steps").read_text("utf-8")
    for then, now in REWORDED.items():
        steps = re.sub(then, now, steps)
    record = json.loads(steps)
    assert await answers(record, database_url, solver, discord) == record["answers"]

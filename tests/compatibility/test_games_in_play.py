import json

import pytest

from tests.compatibility.in_play import answers
from tests.loopback.launch import redirections
from tests.released import IN_PLAY, load_into
from winery.data.storage.database import connect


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
    assert await answers(record, database_url, solver, discord) == record["answers"]

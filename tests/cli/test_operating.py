import re

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.launch import redirections
from tests.loopback.people import Person
from tests.loopback.process import launch, running_bot
from tests.released import SAMPLES, restored
from winery.bot.hosting.channel_check import try_channel
from winery.bot.hosting.config import Settings, load_settings
from winery.engine.errors import Refusal


async def command(discord, folder, *arguments, **settings):
    async with launch(discord, folder, *arguments, **settings) as process:
        return await process.ended(), process.output


@pytest.mark.slow
async def test_a_backup_taken_while_the_bot_runs_is_restored(discord, tmp_path, solver):
    one = Person(discord, 1)
    async with running_bot(discord, tmp_path):
        board = await one.press(await one.slash("new", deal=1), "8♦")
        assert await command(discord, tmp_path, "backup", "copy.db") == (0, "copy.db\n")
    assert "never overwrites" in (await command(discord, tmp_path, "backup", "copy.db"))[1]
    restored(tmp_path / "copy.db", tmp_path / "new")
    async with running_bot(discord, tmp_path / "new"):
        assert "2 moves" in (await one.press(board, "2♥")).text


async def test_the_doctor_passes_a_healthy_installation_without_changing_it(
    discord, tmp_path, solver
):
    status, output = await command(discord, tmp_path, "doctor", DISCORD_TOKEN=TOKEN)
    assert (status, [line[:2] for line in output.splitlines()]) == (0, ["ok"] * 5)
    assert not (tmp_path / "winery.db").exists()
    assert discord.logins == 0


async def test_the_doctor_says_how_to_mend_each_fault(discord, tmp_path, solver):
    (tmp_path / "winery.db").write_text("not a database " * 100)
    discord.endpoint = "https://example.com/interactions"
    status, output = await command(discord, tmp_path, "doctor", DISCORD_TOKEN=TOKEN)
    assert status == 1
    assert "restore a backup" in output
    assert "clear it under General Information" in output


@pytest.mark.slow
async def test_the_doctor_notices_an_add_app_button_that_leaves_the_bot_out(
    discord, tmp_path, solver
):
    defaults = {"scopes": ["applications.commands"], "permissions": "0"}
    discord.install_types["0"] = {"oauth2_install_params": defaults}
    status, output = await command(discord, tmp_path, "doctor", DISCORD_TOKEN=TOKEN)
    assert (status, "add the bot scope" in output) == (0, True)


def test_copy_db_reports_verified_counts(winery, tmp_path):
    source = restored(SAMPLES[0], tmp_path)
    status, out, _ = winery("copy-db", source, "sqlite:///copy.db")
    assert (status, "2 players" in out, "counts match" in out) == (0, True, True)
    assert "no database at" in winery("copy-db", "sqlite:///gone.db", source)[2]


@pytest.mark.parametrize(
    ("ids", "shards"), [("0,1", [0, 1]), ("1-3", [1, 2, 3]), ("[2, 0]", [0, 2])]
)
def test_shard_ids_are_a_list_or_a_range(tmp_path, ids, shards):
    (file := tmp_path / ".env").write_text(f"WINERY_SHARD_COUNT=4\nWINERY_SHARD_IDS={ids}")
    assert load_settings(file).winery_shard_ids == shards
    file.write_text(f"WINERY_SHARD_IDS={ids}")
    with pytest.raises(Refusal, match="below WINERY_SHARD_COUNT"):
        load_settings(file)


@pytest.mark.slow
async def test_the_doctor_tries_a_channel_and_cleans_up(discord, tmp_path, solver):
    discord.emoji = {}
    link = "https://discord.com/channels/1/10/999"
    status, output = await command(
        discord, tmp_path, "doctor", "--channel", link, "--look", "1", DISCORD_TOKEN=TOKEN
    )
    assert (status, re.sub(r"\d+ ms", "N", output.splitlines()[-1])) == (
        0,
        "ok    Channel: Only the new picture was left, and both messages are deleted. "
        "The keys had card faces. Round trips: "
        "post a board N, replace its picture N, read it back N, post a replay N.",
    )
    methods = [line.split()[0] for line in discord.requests if "/channels/10/" in line]
    assert methods == ["POST", "PATCH", "GET", "POST", "DELETE", "DELETE"]
    assert (discord.messages, discord.logins) == ({}, 0)


@pytest.mark.parametrize(
    ("fault", "sentence"),
    [
        (
            None,
            "The edited board holds trial-1.png, trial-2.png, and should hold trial-2.png alone",
        ),
        (
            ("GET /channels", 403, 50013),
            "Discord would not let me read it back there; give me Read",
        ),
        (
            ("POST /channels", 403, 50001),
            "Discord would not let me post a board there; give me View",
        ),
        (("POST /channels", 404, 10003), "Discord knows no such channel"),
    ],
)
async def test_a_channel_that_fails_is_explained_and_left_clean(
    discord, monkeypatch, fault, sentence
):
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)
    discord.keeps_old_files = True
    if fault:
        discord.fail(*fault)
    with pytest.raises(Refusal, match=f"^{sentence}"):
        await try_channel(Settings(discord_token=TOKEN), "<#10>")
    assert discord.messages == {}

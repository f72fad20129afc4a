"""The bot as a panel runs it: uploaded files, `python main.py`, and no setting but a token.

`.ci/check-panel` names a folder with the libraries installed in WINERY_TEST_PANEL, and a Python
without them in WINERY_TEST_PANEL_PYTHON. Otherwise the files are copied, and run by this Python.
"""

import asyncio
import json
import os
import shutil
import stat
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.people import Person
from tests.loopback.process import ROOT, BotProcess, until
from winery import __version__
from winery.data.columns import MOVE_TEXT
from winery.data.storage.backup import restore
from winery.data.storage.sqlite_files import read_only

PYTHON = os.environ.get("WINERY_TEST_PANEL_PYTHON", sys.executable)

pytestmark = pytest.mark.slow


@pytest.fixture
def panel(tmp_path):
    if installed := os.environ.get("WINERY_TEST_PANEL"):
        return Path(installed)
    shutil.copytree(ROOT / "winery", tmp_path / "panel/winery")
    shutil.copy(ROOT / "main.py", tmp_path / "panel")
    return tmp_path / "panel"


def environment(home, address="127.0.0.1:1"):
    site = ROOT / "tests/loopback/site"
    return {"HOME": str(home), "PYTHONPATH": str(site), "LOOPBACK_DISCORD": address}


@asynccontextmanager
async def started(panel, home, discord):
    """Wait until the bot has connected or exited, and kill it when the block is left."""
    log, earlier = home / f"console-{next(discord.ids)}", discord.shards.get(0)
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *(PYTHON, "main.py"),
            cwd=panel,
            env=environment(home, discord.address),
            stdout=output,
            stderr=output,
            umask=0o022,
        )
    try:
        await until(lambda: discord.shards.get(0, earlier) is not earlier or process.returncode)
        yield BotProcess(process, log)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def rows(database, query):
    with read_only(database) as connection:
        return connection.execute(query).fetchall()


def has_result(backup, scratch):
    scratch.unlink(missing_ok=True)
    restore(backup, scratch)
    return bool(rows(scratch, "SELECT 1 FROM results WHERE won"))


def test_without_a_token_it_says_what_to_do_and_still_knows_its_version(panel, tmp_path):
    def run(*arguments):
        command = [PYTHON, panel / "main.py", *arguments]
        ran = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
        return ran.returncode, ran.stdout, ran.stderr.partition(":")[0]

    assert run("--version") == (0, f"{__version__}\n", "")
    assert run() == (2, "", "No bot token is set")


async def test_a_won_daily_comes_back_from_the_backup_after_the_database_is_lost(
    panel, tmp_path, discord
):
    (panel / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\n")
    (panel / ".env").chmod(0o644)
    data, player = panel / "winery-data", Person(discord, 1)
    async with started(panel, tmp_path, discord) as bot:
        assert bot.process.returncode is None, bot.output
        board = await player.slash("daily", game="fortress")
        ((rating,),) = rows(
            data / "winery.db", "SELECT rating FROM games WHERE day IS NOT NULL AND owner_id = 1"
        )
        await player.slash("move", moves=json.loads(MOVE_TEXT.unpack(rating))["line"])
        result = rows(data / "winery.db", "SELECT * FROM results WHERE won")
        leaderboard = (await player.slash("leaderboard", game="fortress")).text
        assert (len(result), bool(board.files)) == (1, True)
        async with asyncio.timeout(180):
            while True:
                backup = max(data.glob("backups/*.sql.xz"), default=None)
                if backup and has_result(backup, tmp_path / "scratch.db"):
                    break
                await asyncio.sleep(2)
        process = psutil.Process(bot.process.pid)
        assert sum(one.memory_info().rss for one in (process, *process.children())) < 400 * 10**6
        private = [panel / ".env", *data.glob("winery.db*"), backup]
        assert {stat.S_IMODE(file.stat().st_mode) for file in private} == {0o600}
    assert f"This is Winery {__version__}. Games are kept in {data / 'winery.db'}\n" in bot.output

    for file in data.glob("winery.db*"):
        file.unlink()
    async with started(panel, tmp_path, discord) as bot:
        assert bot.process.returncode == 2
    assert backup.name in bot.output

    (data / "restore").mkdir(exist_ok=True)
    shutil.copy(backup, data / "restore")
    async with started(panel, tmp_path, discord) as bot:
        assert bot.process.returncode is None, bot.output
        assert rows(data / "winery.db", "SELECT * FROM results WHERE won") == result
        assert (await player.slash("leaderboard", game="fortress")).text == leaderboard

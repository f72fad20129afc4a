"""Starting with another seed, or with a database that cannot be used."""

import asyncio
import configparser
import logging

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.process import ROOT, launch, until
from winery.bot.hosting.config import load_settings
from winery.data.storage.database import open_database
from winery.play.modes.daily.deals import warn_if_seed_changed
from winery.play.runtime.services import Services
from winery.play.runtime.startup import CrashLoopGuard

WRITTEN = "👩\u200d🍳 a\xa0b\ufe0f\xad"


@pytest.fixture
async def database(migrated_url):
    async with open_database(migrated_url) as database:
        yield database


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line", ["WINERY_DAILY_SEED={}\r\n", "export winery_daily_seed='{}' # x"])
def test_a_seed_in_the_file_keeps_its_invisible_characters(tmp_path, line, encoding):
    (file := tmp_path / ".env").write_bytes(line.format(WRITTEN).encode(encoding))
    settings = load_settings(file)
    assert settings.winery_daily_seed.get_secret_value() == WRITTEN


async def test_a_seed_that_compose_has_cut_at_a_dollar_is_reported_once(database, caplog):
    for seed in ("abc$def", "abc", "abc"):
        await warn_if_seed_changed(Services(database, None, daily_seed=seed))
    assert caplog.messages == [
        "WINERY_DAILY_SEED is not what it was at the last start, so the dailies that are not yet "
        "prepared will differ"
    ]


async def test_a_start_that_cannot_write_says_why_and_goes_on_once_it_can(
    database, caplog, monkeypatch
):
    async def limit_pages(most):
        async with database.write() as connection:
            await connection.exec_driver_sql(f"PRAGMA max_page_count = {most}")

    monkeypatch.setattr("winery.play.runtime.startup._RETRY_SECONDS", 0.01)
    await limit_pages(1)
    needs_new_pages = "0," * 200_000
    guard = CrashLoopGuard(Services(database, None), needs_new_pages, 1)
    waiting = asyncio.create_task(guard.wait_to_connect())
    await until(lambda: caplog.records or waiting.done())
    await limit_pages(10**6)
    await waiting
    assert [(record.levelno, record.message) for record in caplog.records] == [
        (
            logging.ERROR,
            "The database cannot be written (database or disk is full), so waiting until it can, "
            "or for 300 s, before connecting",
        )
    ]
    caplog.clear()


@pytest.mark.slow
async def test_systemd_stops_for_a_revoked_token_but_not_for_a_database_that_is_down(
    discord, tmp_path
):
    unit = configparser.ConfigParser(strict=False)
    unit.read(ROOT / "deploy" / "winery.service")
    async with launch(discord, tmp_path, "run", DISCORD_TOKEN="MTAw.revoked.token") as bot:
        assert await bot.ended() == unit.getint("Service", "RestartPreventExitStatus")
    down = f"postgresql:///winery?host={tmp_path}"
    async with launch(discord, tmp_path, "run", DISCORD_TOKEN=TOKEN, DATABASE_URL=down) as bot:
        assert await bot.ended() == 1

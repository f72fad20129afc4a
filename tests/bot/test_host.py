import logging
import re
from types import SimpleNamespace

import psutil
import pytest

from tests.loopback.discord import TOKEN
from winery import __version__
from winery.bot.hosting.config import Settings
from winery.bot.hosting.logs import start_logging
from winery.bot.pages.help import RECENT_ERRORS
from winery.play.runtime.upkeep import Backups, last_backup


@pytest.fixture
def owner(room, one):
    room.env.bot.application.owner = SimpleNamespace(id=one.id)
    RECENT_ERRORS.clear()
    return one


async def host_screen(person):
    return await person.press(await person.slash("help"), "Host")


@pytest.mark.both_databases
async def test_the_owner_sees_how_the_bot_is_doing(room, owner, two):
    await two.slash("new", deal=1)
    await room.wait(days=7)
    for person in (owner, owner, two):
        await person.slash("new", deal=1)
    await Backups(room.services).renew_if_due()
    screen = await host_screen(owner)
    title, started, memory, backup, week, *file, errors = screen.text.splitlines()
    assert (screen.private, title) == (True, f"## Winery {__version__}")
    assert started == f"**Started** <t:{psutil.Process().create_time():.0f}:R>"
    assert int(re.sub(r"\D", "", memory)) * 10**6 > psutil.Process().memory_info().rss
    assert (week, errors) == ("**This week** 2 players · 3 games", "No errors since the start.")
    if room.url.startswith("sqlite"):
        assert backup == f"**Last backup** <t:{last_backup(room.url).timestamp():.0f}:R>"
        assert file[0].replace("\\", "") == f"-# Games are kept in {room.url[10:]}."
    else:
        assert (backup, file) == ("**Backups** of PostgreSQL are up to you or your provider.", [])


async def test_only_the_owner_of_the_application_or_its_team_has_it(room, owner, two):
    assert "Host" not in (await two.slash("help")).enabled
    earlier = await owner.slash("help")
    room.env.bot.application.team = SimpleNamespace(owner_id=two.id)
    refused = await owner.press(earlier, "Host")
    assert refused.text == "Only the owner of this bot's application can see that."
    assert (await host_screen(two)).text.splitlines()[0] == f"## Winery {__version__}"


async def test_the_latest_errors_are_shown_as_text_without_secrets(owner, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    monkeypatch.setattr(log := logging.getLogger("winery"), "level", log.level)
    start_logging(Settings(discord_token=TOKEN))
    for number in range(6):
        log.error("%d %s postgresql://me:secret@db *x*\nmore", number, TOKEN)
    log.warning("Only a warning")
    lines = (await host_screen(owner)).text.partition("**Recent errors**\n")[2].splitlines()
    assert [line.split(maxsplit=2)[2] for line in lines] == [
        rf"{number} \[token\] postgresql\://me\:\[password\]@{chr(0x200B)}db \*x\*"
        for number in (5, 4, 3, 2, 1)
    ]

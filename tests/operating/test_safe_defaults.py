"""Where a bot with no settings keeps its games, and what it does when its token is revoked."""

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.people import Person
from tests.loopback.process import launch, running_bot, until
from winery.bot.hosting.config import load_settings, unknown_settings
from winery.data.storage.sqlite_files import read_only
from winery.engine.errors import Refusal


@pytest.fixture
def usual(tmp_path, monkeypatch):
    """The user data folder of a host that has set a token and nothing else."""
    monkeypatch.setattr("os.environ", {"DISCORD_TOKEN": TOKEN})
    monkeypatch.setattr(
        "winery.bot.hosting.config.user_data_path", lambda *_, **__: tmp_path / "usual"
    )
    monkeypatch.chdir(tmp_path)
    return tmp_path / "usual"


def folder_in_use():
    return load_settings().database_url.removeprefix("sqlite:///").removesuffix("/winery.db")


@pytest.mark.parametrize(
    ("program", "existing", "chosen"),
    [
        ("winery", None, "usual"),
        ("main.py", None, "winery-data"),
        ("main.py", "usual", "usual"),
        ("winery", "winery-data", "winery-data"),
    ],
)
def test_every_way_of_starting_finds_the_games_that_are_there(
    usual, tmp_path, monkeypatch, program, existing, chosen
):
    monkeypatch.setattr("sys.argv", [program])
    if existing:
        (tmp_path / existing).mkdir()
    assert folder_in_use() == str(tmp_path / chosen)


@pytest.mark.parametrize(
    ("variable", "platform"),
    [
        ("DYNO", "Heroku"),
        ("RAILWAY_ENVIRONMENT", "Railway"),
        ("RENDER", "Render"),
        ("FLY_APP_NAME", "Fly.io"),
        ("KOYEB_APP_NAME", "Koyeb"),
        ("REPLIT_DEPLOYMENT", "Replit"),
        ("K_SERVICE", "Google Cloud"),
    ],
)
def test_it_will_not_keep_games_on_a_disk_that_is_wiped(usual, monkeypatch, variable, platform):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(Refusal) as refusal:
        load_settings()
    assert str(refusal.value) == (
        f"{platform} wipes this disk at each deploy, so every game would be lost. Add a volume and "
        "set DATABASE_URL to a file on it, such as sqlite:////data/winery.db, or set it to a "
        "PostgreSQL database."
    )
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{usual}/winery.db")
    assert folder_in_use() == str(usual)


@pytest.mark.parametrize(
    "url", ["", "sqlite:///winery-data/winery.db", "sqlite:////unmounted/w.db"]
)
def test_an_uploaded_database_or_a_missing_volume_does_not_last(usual, tmp_path, monkeypatch, url):
    (tmp_path / "winery-data").mkdir()
    (tmp_path / "winery-data/winery.db").touch()
    monkeypatch.setenv("DYNO", "worker.1")
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(Refusal, match=r"^Heroku wipes this disk"):
        load_settings()


def test_a_railway_volume_is_used_unasked(usual, monkeypatch):
    monkeypatch.setenv("RAILWAY_PROJECT_ID", "1")
    monkeypatch.setenv("RAILWAY_VOLUME_MOUNT_PATH", "/volume/")
    assert folder_in_use() == "/volume"


def test_a_database_that_has_outlasted_a_deploy_stays_in_use(usual, monkeypatch):
    monkeypatch.setenv("FLY_APP_NAME", "1")
    usual.mkdir()
    (usual / "winery.db").touch()
    assert folder_in_use() == str(usual)


def test_the_setting_for_a_small_host_changes_nothing(usual, tmp_path):
    without = load_settings()
    (tmp_path / ".env").write_text("WINERY_SMALL_HOST=true\n")
    assert (load_settings(), unknown_settings()) == (without, [])


@pytest.mark.slow
async def test_restarts_with_a_revoked_token_slow_down_and_a_new_token_does_not_wait(
    discord, tmp_path
):
    revoked = {"DISCORD_TOKEN": "MTAw.revoked.token"}
    patches = {"winery.play.runtime.startup.FREE_STARTS": 1}
    async with launch(discord, tmp_path, "run", patches=patches, **revoked) as bot:
        assert (await bot.ended(), len(bot.lines)) == (2, 1)
    for seconds in (5, 10):
        async with launch(discord, tmp_path, "run", patches=patches, **revoked) as bot:
            await until(lambda s=seconds: bot.output.endswith(f"waiting {s} s before exiting\n"))
            bot.process.terminate()
            assert await bot.ended() == 2
    async with running_bot(discord, tmp_path, patches=patches) as bot:
        assert "waiting" not in bot.output


@pytest.mark.slow
async def test_a_database_that_is_deleted_in_use_stops_the_bot_and_is_backed_up(discord, tmp_path):
    async with running_bot(discord, tmp_path) as bot:
        await Person(discord, 1).slash("new", deal=7)
        for file in tmp_path.glob("winery.db*"):
            file.unlink()
        await bot.ended()
    (copy,) = tmp_path.glob("backups/*-deleted.db")
    assert f"To restore a backup, move {copy} into" in bot.output.splitlines()[-1]
    with read_only(copy) as saved:
        assert saved.execute("SELECT owner_id, number FROM games").fetchall() == [(1, 7)]

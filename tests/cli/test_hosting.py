import asyncio
import shutil
import ssl
import subprocess

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.people import Person
from tests.loopback.process import LAUNCHER, launch, running_bot, until
from winery.bot.hosting.config import Settings, load_settings, unknown_settings
from winery.bot.hosting.login import inspect_application
from winery.engine.errors import Refusal


@pytest.fixture(autouse=True)
def no_token_from_outside(monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "line",
    [
        *["DISCORD_TOKEN={}", 'DISCORD_TOKEN="{}"', "DISCORD_TOKEN = '{}' ", "discord_token={}"],
        *["DISCORD_TOKEN=Bot {}", 'DISCORD_TOKEN=" Bot {} "', "DISCORD_TOKEN=“{}”"],
        *["export DISCORD_TOKEN={}  # mine", "DISCORD_TOKEN=\xa0{}\u200b"],
    ],
)
def test_a_token_works_however_it_was_pasted(tmp_path, line, encoding):
    file = tmp_path / ".env"
    order = "\ufeff" if encoding == "utf-16-be" else ""  # As Notepad saves it.
    file.write_bytes(f"{order}{line.format(TOKEN)}\r\n\r\nOTHER=1\r\n".encode(encoding))
    assert load_settings(file).discord_token.get_secret_value() == TOKEN


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("sqlite:///${GAMES}/w.db", "sqlite:////srv/games/w.db"),
        ("sqlite:///$GAMES/w.db ", "sqlite:////srv/games/w.db"),
        ("'sqlite:///w.db'", "sqlite:///w.db"),
        ('"sqlite:///w.db "', "sqlite:///w.db"),
        (r'"sqlite:///C:\bots\new\w.db"', r"sqlite:///C:\bots\new\w.db"),
        ("postgresql://u:a$GAMES@db/w", "postgresql://u:a$GAMES@db/w"),
    ],
)
def test_a_database_address_means_the_same_from_a_file_and_from_docker(
    tmp_path, monkeypatch, written, meant
):
    monkeypatch.setenv("GAMES", "/srv/games")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    (tmp_path / ".env").write_text(f"DATABASE_URL={written}")
    assert load_settings(tmp_path / ".env").database_url == meant
    monkeypatch.setenv("DATABASE_URL", written)
    assert load_settings(tmp_path / "none").database_url == meant


def test_quotes_that_docker_keeps_are_no_part_of_a_setting(tmp_path, monkeypatch):
    given = {"PLAIN_KEYS": "True", "SHARD_COUNT": "2", "SHARD_IDS": "0,1", "LOG_LEVEL": "DEBUG"}
    for name, value in given.items():
        monkeypatch.setenv(f"WINERY_{name}", f'"{value}" ')
    read = load_settings(tmp_path / ".env")
    assert [getattr(read, f"winery_{name.lower()}") for name in given] == [True, 2, [0, 1], "debug"]


def test_a_misspelt_setting_is_named_with_the_nearest_real_one(tmp_path, monkeypatch):
    monkeypatch.setenv("WINERY_DAILYSEED", "secret")
    (tmp_path / ".env").write_text(
        "WINERY_DATABASE_URL=x\nDISCORDTOKEN=x\nPLAIN_KEYS=1\nPOSTGRES_USER=x\n"
    )
    assert unknown_settings(tmp_path / ".env") == [
        "DISCORDTOKEN is no setting; did you mean DISCORD_TOKEN?",
        "PLAIN_KEYS is no setting; did you mean WINERY_PLAIN_KEYS?",
        "WINERY_DAILYSEED is no setting; did you mean WINERY_DAILY_SEED?",
        "WINERY_DATABASE_URL is no setting; did you mean DATABASE_URL?",
    ]


def test_a_quoted_value_may_span_lines_and_a_seed_is_kept_exactly(tmp_path, monkeypatch):
    (file := tmp_path / ".env").write_text(
        'OTHER="a \\"key\\"\nWINERY_LOG_LEVEL=loud\n"\nWINERY_DAILY_SEED=\' ${HOME}\n\n#x \'\n'
    )
    assert load_settings(file).winery_daily_seed.get_secret_value() == " ${HOME}\n\n#x "
    monkeypatch.setenv("WINERY_DAILY_SEED", '"seed" ')
    assert load_settings(file).winery_daily_seed.get_secret_value() == '"seed" '


def test_an_empty_value_counts_as_not_set(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=file\nDISCORD_TOKEN=\nWINERY_HEALTH_PORT=")
    monkeypatch.setenv("DISCORD_TOKEN", "")
    settings = load_settings(tmp_path / ".env")
    assert settings.discord_token.get_secret_value() == "file"
    assert settings.winery_health_port is None


def test_the_environment_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=file")
    monkeypatch.setenv("DISCORD_TOKEN", "Bot outer")
    assert load_settings(tmp_path / ".env").discord_token.get_secret_value() == "outer"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (f"# mine\n\n{TOKEN}\n", "Line 3 of .* is not NAME=value"),
        (f'DISCORD_TOKEN="{TOKEN}\n', "Line 1 of .* is not NAME=value"),
        (f'KEY="one\ntwo"\n\n  {TOKEN} x\nA=1', "Line 4 of .* is not NAME=value"),
        (f"WINERY_SHARD_COUNT={TOKEN}", "WINERY_SHARD_COUNT is wrong: .*integer"),
        ("WINERY_LOG_LEVEL=loud", "WINERY_LOG_LEVEL is wrong: .*'debug'"),
    ],
)
def test_a_bad_setting_is_named_but_never_quoted(tmp_path, text, sentence, caplog):
    (tmp_path / ".env").write_text(text)
    with pytest.raises(Refusal, match=sentence) as refusal:
        load_settings(tmp_path / ".env")
    assert TOKEN not in str(refusal.value)
    assert not caplog.records


@pytest.mark.slow
async def test_it_logs_in_syncs_once_prints_its_invite_and_keeps_games(discord, tmp_path):
    (tmp_path / ".env").write_bytes(f'DISCORD_TOKEN="Bot {TOKEN}"\r\n'.encode("utf-16"))
    one = Person(discord, 1)
    # This start is the one in a new interpreter, so that the imports are tested too.
    async with launch(discord, tmp_path, module=LAUNCHER, WINERY_LOG_LEVEL="debug") as bot:
        await until(lambda: discord.shards)
        board = await one.press(await one.slash("new", deal=1), "8♦")
    assert "client_id=100&scope=bot+applications.commands&permissions=" in bot.output
    assert "scope=applications.commands&integration_type=1" in bot.output
    assert "winery.db" in bot.output
    assert TOKEN not in bot.output
    assert "token-" not in bot.output
    assert "WARNING" not in bot.output
    async with running_bot(discord, tmp_path):
        assert "2 moves" in (await one.press(board, "2♥")).text
        await until(lambda: list(tmp_path.glob("backups/winery-daily-*.sql.xz")))
    ((command, duel),) = discord.syncs
    assert (command["integration_types"], command["contexts"]) == ([0, 1], [0, 1, 2])
    assert (duel["type"], duel["integration_types"]) == (2, [0, 1])
    discord.install_types = {"0": {}}
    async with running_bot(discord, tmp_path):
        assert [one["integration_types"] for one in discord.syncs[1]] == [[0], [0]]


@pytest.mark.parametrize(
    ("token", "sentence"),
    [
        ("", "No bot token is set"),
        ("MTAw.wrong.token", "Discord does not accept DISCORD_TOKEN"),
        ("123456789012345678", "holds an application id"),
        ("MTAw.abc…", "characters that no token has"),
    ],
)
@pytest.mark.slow
async def test_a_wrong_token_gets_one_sentence(discord, tmp_path, token, sentence):
    async with launch(discord, tmp_path, "run", DISCORD_TOKEN=token) as bot:
        assert await bot.ended() == 2
    (line,) = bot.lines
    assert sentence in line
    assert "Reset Token" in line


@pytest.fixture
def untrusted(tmp_path):
    """A server's context, with a certificate that nobody vouches for."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    make += " -subj /CN=127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    return context


async def test_a_certificate_that_cannot_be_checked_gets_its_remedy(untrusted, monkeypatch):
    server = await asyncio.start_server(lambda *_: None, "127.0.0.1", 0, ssl=untrusted)
    port = server.sockets[0].getsockname()[1]
    monkeypatch.setattr("discord.http.Route.BASE", f"https://127.0.0.1:{port}/api")
    async with server:
        with pytest.raises(Refusal) as refusal:
            await inspect_application(Settings(discord_token=TOKEN))
    assert str(refusal.value) == (
        "Python cannot check Discord's certificate. On macOS, run Install Certificates.command "
        "in Python's folder under Applications; on Linux, install ca-certificates."
    )

"""The host's settings, read from the environment and from `.env` in the current folder."""

import os
import re
import sys
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Literal

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, ValidationInfo, field_validator

from winery.data.storage.connecting import sqlite_path
from winery.engine.errors import Refusal
from winery.engine.text import decode_exactly, visible

_SEED = "winery_daily_seed"
_QUOTES_AND_SPACES = " \t\r\n\"'“”‘’"
_PLATFORMS_THAT_WIPE_THE_DISK = {
    "Heroku": ("DYNO",),
    "Railway": ("RAILWAY_PROJECT_ID", "RAILWAY_ENVIRONMENT", "RAILWAY_ENVIRONMENT_NAME"),
    "Render": ("RENDER", "RENDER_SERVICE_ID"),
    "Fly.io": ("FLY_APP_NAME", "FLY_MACHINE_ID"),
    "Koyeb": ("KOYEB_APP_NAME", "KOYEB_SERVICE_ID"),
    "Replit": ("REPLIT_DEPLOYMENT",),
    "Coolify": ("COOLIFY_CONTAINER_NAME", "COOLIFY_RESOURCE_UUID"),
    "Northflank": ("NF_PROJECT_ID",),
    "Hugging Face Spaces": ("SPACE_ID",),
    "Google Cloud": ("K_SERVICE", "GAE_APPLICATION"),
    "Azure Container Apps": ("CONTAINER_APP_NAME",),
    "Amazon ECS": ("ECS_CONTAINER_METADATA_URI_V4",),
}
"""Each platform, with the environment variables that show that the bot is running on it."""


def _default_database() -> Path:
    """Return the database that is already in use, or else the safest place for a new one.

    A panel's user data folder is inside `.local`, which people delete to reinstall libraries. So a
    bot that `main.py` starts keeps its data in plain sight, beside that file.
    """
    beside, usual = Path("winery-data").absolute(), user_data_path("winery", appauthor=False)
    if beside.is_dir() or usual.is_dir():
        return (beside if beside.is_dir() else usual) / "winery.db"
    if volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return Path(volume, "winery.db")
    return (beside if Path(sys.argv[0]).name == "main.py" else usual) / "winery.db"


def _require_lasting_disk(url: str, *, chosen: bool) -> None:
    """Refuse to keep games on a platform's own disk, where the next deploy would delete them."""
    for platform, variables in _PLATFORMS_THAT_WIPE_THE_DISK.items():
        if any(map(os.environ.get, variables)) and not _may_last(sqlite_path(url), chosen):
            raise Refusal(
                f"{platform} wipes this disk at each deploy, so every game would be lost. "
                "Add a volume and set DATABASE_URL to a file on it, such as "
                "sqlite:////data/winery.db, or set it to a PostgreSQL database."
            )


def _may_last(database: Path | None, chosen: bool) -> bool:
    """Whether the database should survive a deploy: it is PostgreSQL or seems to be on a volume."""
    if database is None:
        return True
    if volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return database.absolute().is_relative_to(volume)
    if chosen:  # A volume's folder is there from the start, and is not one of the program's.
        return database.is_absolute() and Path(*database.parts[:2]).is_dir()
    return database.exists() and database.parent.name != "winery-data"  # That may be uploaded.


class Settings(BaseModel, hide_input_in_errors=True):
    """The host's settings. Each field comes from the variable that has its name in capitals."""

    discord_token: SecretStr = SecretStr("")
    database_url: str = Field(
        default_factory=lambda: f"sqlite:///{_default_database()}", repr=False
    )
    winery_daily_seed: SecretStr = SecretStr("")
    winery_log_level: Literal["debug", "info", "warning", "error"] = "info"
    winery_shard_count: int = Field(1, ge=1)
    winery_shard_ids: list[int] | None = None
    winery_health_port: int | None = Field(None, ge=1, le=65535)
    winery_health_host: str = "127.0.0.1"
    winery_plain_keys: bool = False

    @field_validator("discord_token")
    @classmethod
    def _clean_pasted_token(cls, token: SecretStr) -> SecretStr:
        text = re.sub("[\"'“”‘’`<>]", " ", visible(token.get_secret_value())).strip()
        return SecretStr("".join(re.sub(r"(?i)^bot\s", "", text).split()))

    @field_validator("database_url")
    @classmethod
    def _expand_variables(cls, url: str) -> str:
        """Expand variables in a SQLite path, but not in a URL whose password may hold a `$`."""
        return os.path.expandvars(url) if url.startswith("sqlite") else url

    @field_validator("winery_log_level", mode="before")
    @classmethod
    def _ignore_case(cls, level: str) -> str:
        return level.strip().lower()

    @field_validator("winery_shard_ids", mode="before")
    @classmethod
    def _parse_shard_ids(cls, text: str, info: ValidationInfo) -> list[int]:
        shards: set[int] = set()
        for part in text.strip(_QUOTES_AND_SPACES + "[]").replace(",", " ").split():
            if not (found := re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", part)):
                raise ValueError("write numbers or ranges, such as 0,1 or 0-3")
            shards.update(range(int(found[1]), int(found[2] or found[1]) + 1))
        if not shards or max(shards) >= info.data.get("winery_shard_count", 1):
            raise ValueError("each must be below WINERY_SHARD_COUNT, counting from 0")
        return sorted(shards)


def load_settings(file: Path = Path(".env")) -> Settings:
    """Return the settings. The environment overrides the file, and an empty value is not set."""
    in_environment = {name.lower(): value for name, value in os.environ.items() if value}
    given = _read_file(file) | in_environment
    # Docker leaves the quotes and spaces around a value. In the seed they count as part of it.
    for name in given.keys() - {_SEED}:
        given[name] = given[name].strip(_QUOTES_AND_SPACES)
    try:
        settings = Settings.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise Refusal(f"{str(first['loc'][0]).upper()} is wrong: {reason}.") from None
    if settings.discord_token.get_secret_value():
        _require_lasting_disk(settings.database_url, chosen="database_url" in given)
    return settings


def unknown_settings(file: Path = Path(".env")) -> list[str]:
    """Return a warning for each variable whose name looks like a misspelt setting."""
    real_names = Settings.model_fields.keys()
    in_environment = {name.lower() for name in os.environ if name.upper().startswith("WINERY_")}
    warnings = []
    given = in_environment | _read_file(file).keys()
    for name in sorted(given - real_names - {"winery_small_host"}):  # Its effect is now built in.
        guesses = [real for real in real_names if real.endswith(f"_{name}")]
        if name.endswith("token"):
            guesses.append("discord_token")
        cutoff = 0.7 if name.startswith("winery_") else 0.8
        guesses += get_close_matches(name, real_names, 1, cutoff)
        if guesses:
            warnings.append(f"{name.upper()} is no setting; did you mean {guesses[0].upper()}?")
    return warnings


def _read_file(file: Path) -> dict[str, str]:
    """Return the file's values that are not empty, by their names in lower case.

    It uses python-dotenv's parser, as `dotenv_values` skips a line that it cannot read.
    """
    try:
        exact = decode_exactly(file.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {error.strerror}.") from None
    text = "\n".join(visible(exact).replace("\xa0", " ").splitlines())
    # Escape the backslashes of a quoted Windows path, or `C:\new` would contain a line break.
    quoted_path = r'(?im)^[ \t]*(export[ \t]+)?DATABASE_URL[ \t]*=[ \t]*".*'
    text = re.sub(quoted_path, lambda line: re.sub(r"\\\\?", r"\\\\", line[0]), text)
    values = {}
    for name, value, (written, first_line), is_bad in parse_stream(StringIO(text)):
        if is_bad or (name and value is None):
            # The message gives only the line's number, because the line may hold the token.
            number = first_line + written.removesuffix(written.lstrip()).count("\n")
            raise Refusal(f"Line {number} of {file} is not NAME=value.")
        if name and value:
            values[name.lower()] = value
    # The seed alone keeps its invisible characters, such as the joiner in an emoji.
    for name, value, *_ in parse_stream(StringIO(exact.replace("\0", ""), newline=None)):
        if name and value and visible(name).lower() == _SEED and visible(value).strip():
            values[_SEED] = value
    return values

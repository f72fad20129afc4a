"""Where the database is kept when `DATABASE_URL` is not set."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_path

from winery.data.storage.urls import sqlite_path
from winery.engine.errors import Refusal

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
"""Each with the variables that it sets."""


def default_database() -> Path:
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


def require_lasting_disk(url: str, *, chosen: bool) -> None:
    """Refuse to keep games on a platform's own disk, where the next deploy would delete them."""
    for platform, variables in _PLATFORMS_THAT_WIPE_THE_DISK.items():
        if any(map(os.environ.get, variables)) and not _may_last(sqlite_path(url), chosen):
            raise Refusal(
                f"{platform} wipes this disk at each deploy, so every game would be lost. "
                "Add a volume and set DATABASE_URL to a file on it, such as "
                "sqlite:////data/winery.db, or set it to a PostgreSQL database."
            )


def _may_last(database: Path | None, chosen: bool) -> bool:
    """Whether it is PostgreSQL, or a file that seems to be on a volume."""
    if database is None:
        return True
    if volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return database.absolute().is_relative_to(volume)
    if chosen:  # A volume's folder is there from the start, and is not one of the program's.
        return database.is_absolute() and Path(*database.parts[:2]).is_dir()
    return database.exists() and database.parent.name != "winery-data"  # That may be uploaded.

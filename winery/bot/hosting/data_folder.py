"""Where the database is kept when `DATABASE_URL` is not set."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_path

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


def require_lasting_disk(database: Path) -> None:
    """Refuse to keep games on a platform's own disk, where the next deploy would delete them."""
    if database.exists() or database.parent == Path(os.getenv("RAILWAY_VOLUME_MOUNT_PATH", "")):
        return
    for platform, variables in _PLATFORMS_THAT_WIPE_THE_DISK.items():
        if any(map(os.environ.get, variables)):
            raise Refusal(
                f"{platform} wipes this disk at each deploy, so every game would be lost. "
                "Add a volume and set DATABASE_URL to a file on it, such as "
                "sqlite:////data/winery.db, or set it to a PostgreSQL database."
            )

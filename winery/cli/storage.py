"""`winery backup`, `winery restore` and `winery copy-db`."""

import asyncio
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from winery.cli.options import progress_bar
from winery.engine.errors import Refusal


def backup(
    target: Annotated[
        Path | None, typer.Argument(help="A file or folder; by default, the backups folder.")
    ] = None,
) -> None:
    """Copy the SQLite database. It is safe while the bot runs."""
    from winery.bot.hosting.config import load_settings
    from winery.data.storage.backup import back_up
    from winery.data.storage.connecting import sqlite_path

    path = sqlite_path(load_settings().database_url)
    if path is None:
        raise Refusal("This backs up SQLite; for PostgreSQL, use pg_dump.")
    print(back_up(path, target))


def restore(
    file: Annotated[
        Path | None, typer.Argument(help="A backup of any kind; by default, the latest.")
    ] = None,
) -> None:
    """Make the SQLite database from a backup. The present one is set aside."""
    from winery.bot.hosting.config import load_settings
    from winery.data.storage import backup
    from winery.data.storage.backup_folder import backups_of, best_copies
    from winery.data.storage.connecting import sqlite_path

    path = sqlite_path(load_settings().database_url)
    if path is None:
        raise Refusal("This restores SQLite; for PostgreSQL, use pg_restore.")
    choices = [file] if file else best_copies(path)
    if not choices:
        raise Refusal(f"{backups_of(path)} has no sound copy; name the file to restore.")
    if choices[1:]:
        raise Refusal(
            f"The latest copy, {choices[1]}, is much smaller than {choices[0]}; name one."
        )
    aside = backup.restore(choices[0], path)
    if not file:
        print(f"Restored {choices[0]}.", file=sys.stderr)
    if aside:
        print(f"The earlier database is in {aside}.", file=sys.stderr)
    print(path)


def copy_db(
    databases: Annotated[
        list[str],
        typer.Argument(
            metavar="[SOURCE] TARGET", help="URLs. The source is DATABASE_URL if left out."
        ),
    ],
) -> None:
    """Copy all data into an empty database, such as a new PostgreSQL one. Stop the bot first."""
    from winery.bot.hosting.config import load_settings

    if len(databases) > 2:
        raise Refusal("Give a target, or a source and a target.")
    source = databases[0] if len(databases) == 2 else load_settings().database_url
    for table, count in asyncio.run(_copy(source, databases[-1])).items():
        print(f"{count:12,} {table}")
    print("The counts match. Set DATABASE_URL to the target, then start the bot.")


async def _copy(source: str, target: str) -> dict[str, int]:
    from winery.data.storage.connecting import sqlite_path
    from winery.data.storage.copying import copy_database
    from winery.data.storage.database import NotSaved, open_database, open_unchanged
    from winery.data.storage.sqlite_files import lock_file, locked

    if (path := sqlite_path(source)) and not path.exists():
        raise Refusal(f"There is no database at {path} to copy.")
    copy = sqlite_path(target)
    if source == target or (path and copy and copy.exists() and path.samefile(copy)):
        raise Refusal("The source and the target are the same database.")
    # What a running bot saved after the copy would be left behind.
    stopped = locked(path) if path and lock_file(path).exists() else nullcontext()
    async with open_unchanged(source) as old, open_database(target) as new:
        with stopped, progress_bar() as bar:
            task = bar.add_task("Copying", total=None)
            try:
                return await copy_database(
                    old, new, lambda done, rows: bar.update(task, completed=done, total=rows)
                )
            except NotSaved as error:
                raise Refusal(f"Nothing was copied: {error}.") from None

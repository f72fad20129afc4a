"""The copies in the backups folder: their names, which to delete, and which to restore."""

import filecmp
import logging
import re
import time
from bisect import bisect
from datetime import UTC, date, datetime
from itertools import accumulate, pairwise
from pathlib import Path

from winery.data.storage.dumps import reads_back
from winery.data.storage.sqlite_files import delete, integrity_problem, read_only, size_of

log = logging.getLogger(__name__)

DAILY_COPIES = 7
ROOM_FOR_EARLIER_COPIES = 100 * 10**6
"""Bytes for daily and pre-migration copies. The latest is kept even if it is larger."""
LAST_ERASURE = "last erasure"
"""The fact that holds the latest day on which a player erased their data."""
DUMP = ".sql.xz"
BEFORE_MIGRATING = r"\d{8}-\d{6}-schema-\d+\.sql\.xz"
_DAILY = r"daily-\d{4}-\d\d-\d\d\.(db|sql\.xz)"
_AUTOMATIC = f"{_DAILY}|{BEFORE_MIGRATING}"
_ANY = _DAILY + r"|\d{8}-\d{6}(-[\w-]+)?\.(db|sql\.xz)"
_ABANDONED_AFTER = 3600
"""Seconds without a write, after which an unfinished copy cannot be one that is under way."""


def backups_of(path: Path) -> Path:
    return path.parent / "backups"


def restore_folder(path: Path) -> Path:
    return path.parent / "restore"


def timed_name(path: Path, moment: datetime | None = None) -> str:
    return f"{path.stem}-{moment or datetime.now(UTC):%Y%m%d-%H%M%S}"


def written_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)


def copies(path: Path, pattern: str = _ANY) -> list[Path]:
    """Return the database's copies whose names end with the pattern, the oldest first."""
    name = re.compile(f"{re.escape(path.stem)}-({pattern})")
    found = (file for file in backups_of(path).glob("*") if name.fullmatch(file.name))
    return sorted(found, key=lambda file: (_day_of(file, path), written_at(file)))


def _day_of(copy: Path, path: Path) -> str:
    """Return the day in a copy's name, as YYYYMMDD. Unlike a file's time, it survives an upload."""
    return re.sub(r"\D", "", copy.name.removeprefix(path.stem))[:8]


def _is_much_smaller(copy: Path, other: Path) -> bool:
    return (copy.suffix == ".db") == (other.suffix == ".db") and 2 * size_of(copy) < size_of(other)


def best_copies(path: Path) -> list[Path]:
    """Return the latest sound copy. If an earlier one holds far more, that comes before it."""
    best: list[Path] = []
    for copy in reversed(copies(path)):
        if (not best or _is_much_smaller(best[0], copy)) and _is_sound(copy):
            best = [copy, *best[-1:]]
    return best


def _is_sound(copy: Path) -> bool:
    if copy.name.endswith(DUMP):
        return reads_back(copy)
    return size_of(copy) > 0 and not integrity_problem(copy)


def how_to_restore(path: Path) -> str:
    """Return the sentence that tells the host which copy to restore, and how."""
    steps = f"into the folder {restore_folder(path)} and start the bot again"
    if not (best := best_copies(path)):
        return f"{backups_of(path)} has no sound copy. To restore a backup, put it {steps}."
    latest = f" The latest copy, {best[1].name}, is much smaller." if best[1:] else ""
    return f"To restore a backup, move {best[0]} {steps}.{latest}"


def make_room(path: Path, target: Path) -> None:
    """Delete what killed processes left unfinished, and the oldest copies that do not fit."""
    delete(copies(path, r"(daily|\d{8}-\d{6}-schema)-.*\.\d+\.part.*"))
    by_hand, now = copies(path, r"\d{8}-\d{6}\.db\.\d+\.part.*"), time.time()
    delete(file for file in by_hand if now - file.stat().st_mtime > _ABANDONED_AFTER)
    keep_what_was_lost(path)
    latest_first = [copy for copy in reversed(copies(path, _AUTOMATIC)) if copy != target]
    totals = list(accumulate(map(size_of, latest_first)))
    delete(latest_first[max(1, bisect(totals, ROOM_FOR_EARLIER_COPIES)) :])


def delete_old_copies(path: Path, today: date) -> None:
    """Delete the automatic copies that are older than the last seven daily ones."""
    days = sorted({_day_of(copy, path) for copy in copies(path, _DAILY)})
    days = [day for day in days if day <= f"{today:%Y%m%d}"]
    if len(days) >= DAILY_COPIES:
        automatic = copies(path, _AUTOMATIC)
        delete(copy for copy in automatic if _day_of(copy, path) < days[-DAILY_COPIES])


def keep_what_was_lost(path: Path, *newer: Path) -> None:
    """Rename any copy that is followed by a much smaller one, so that it is never deleted.

    If a player has erased their data since, that explains the loss, and the copy goes as usual.
    """
    for copy, following in pairwise([*copies(path, _AUTOMATIC), *newer]):
        day = _day_of(copy, path)
        if _is_much_smaller(following, copy) and _last_erasure(path) < day:
            log.error(
                "The database has lost over half of its data. To get it back, move %s into the "
                "folder %s and start the bot again. Otherwise delete that file.",
                _keep(copy, path, "before-loss"),
                restore_folder(path),
            )


def keep_latest_copy(path: Path, restored: Path) -> None:
    """Keep the latest copy from being renewed or deleted, unless it is no later than `restored`."""
    is_daily = re.fullmatch(f"{re.escape(path.stem)}-{_DAILY}", restored.name)
    for latest in copies(path, _AUTOMATIC)[-1:]:
        is_earlier = is_daily and _day_of(latest, path) < _day_of(restored, path)
        if not (is_earlier or filecmp.cmp(latest, restored, shallow=False)):
            log.info("The latest backup is kept as %s", _keep(latest, path, "before-restore"))


def _keep(copy: Path, path: Path, why: str) -> Path:
    """Rename a copy so that it is never deleted automatically, and return its new path."""
    ending = DUMP if copy.name.endswith(DUMP) else copy.suffix
    when = f"{_day_of(copy, path)}-{written_at(copy):%H%M%S}"
    return copy.rename(copy.with_name(f"{path.stem}-{when}-{why}{ending}"))


def _last_erasure(path: Path) -> str:
    with read_only(path) as database:
        row = database.execute("SELECT value FROM facts WHERE name = ?", [LAST_ERASURE]).fetchone()
    return row[0].replace("-", "") if row else ""

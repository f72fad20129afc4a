"""Looking after the database: deleting what has expired, backing it up and reporting on it.

docs/privacy.md says how long things are kept.
"""

import logging
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from math import inf
from pathlib import Path
from typing import NamedTuple

from winery.data.game.advice import forget_reviews
from winery.data.installation import claim, count_players_and_games, forget_expired
from winery.data.players.achievements import forget_milestones
from winery.data.players.personal_data import forget_fingerprints
from winery.data.posts import forget_posts, forget_tokens
from winery.data.server.settings import forget_names_in_idle_servers
from winery.data.server.win_lines import forget_lines
from winery.data.storage.backup import back_up_daily
from winery.data.storage.backup_folder import copies, written_at
from winery.data.storage.connecting import sqlite_path
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, Period, last_closed_everywhere
from winery.play.posts import BOARD, TODAY, WIN
from winery.play.runtime.services import Services, first_id_at

log = logging.getLogger(__name__)

_POSTS_KEPT = timedelta(days=30)
_REVIEWS_KEPT = timedelta(days=30)
_NAMES_KEPT = timedelta(days=180)
"""In an idle server. Discord does not tell a bot without intents that it has been removed."""
_BACKUP_SHARE = 1 / 50
"""The most of the time spent on backups. A copy that takes a second is renewed within a minute."""
_PAUSE_AFTER_FAILED_BACKUP = 600


async def delete_expired(services: Services) -> None:
    now = services.now()
    async with services.database.write() as connection:
        await forget_tokens(connection, now)
        await forget_expired(connection, now)
        await forget_fingerprints(connection, last_closed_everywhere(now) + DAY)
        await forget_milestones(connection, (now - _POSTS_KEPT).date())
        await forget_lines(connection, (now - _POSTS_KEPT).date() - 2 * DAY)  # After their posts.
        await forget_posts(connection, [BOARD, TODAY, WIN], first_id_at(now - _POSTS_KEPT))
        if await claim(connection, "deserted servers", now, now + DAY):
            await forget_names_in_idle_servers(connection, now.date(), now.date() - _NAMES_KEPT)
        if await claim(connection, "old reviews", now, now + DAY):
            await forget_reviews(connection, first_id_at(now - _REVIEWS_KEPT))


class Backups:
    """Renews today's copy of the database at the start, on a new day, and after a change."""

    def __init__(self, services: Services) -> None:
        self._services, self._not_before = services, -inf
        self._copied: tuple[date, int] | None = None
        """The day of the last copy, and the database's `rows_changed` when it began."""

    async def renew_if_due(self) -> None:
        services, began = self._services, self._services.monotonic()
        state = services.now().date(), services.database.rows_changed
        if state == self._copied or began < self._not_before:
            return
        try:
            await back_up_daily(services.database.url, state[0])
            self._copied, pause = state, 0
        except Refusal as refusal:
            log.error("Today's backup was not made: %s", refusal)
            pause = _PAUSE_AFTER_FAILED_BACKUP
        self._not_before = began + max(pause, (services.monotonic() - began) / _BACKUP_SHARE)


def last_backup(database_url: str) -> datetime | None:
    """Return when the latest copy was made, in UTC. PostgreSQL has none."""
    path = sqlite_path(database_url)
    for _ in range(2):  # A backup that is under way may delete an old copy as they are listed.
        with suppress(FileNotFoundError):
            return max(map(written_at, copies(path) if path else ()), default=None)
    return None


class HostReport(NamedTuple):
    file: Path | None
    """None for PostgreSQL."""
    last_backup: datetime | None
    players: int
    games: int


async def host_report(services: Services) -> HostReport:
    """Report on the storage, and count the players and games since Monday began in UTC."""
    monday = datetime.combine(Period.WEEK.span(services.now().date())[0], time(), UTC)
    async with services.database.read() as connection:
        players, games = await count_players_and_games(connection, first_id_at(monday))
    url = services.database.url
    return HostReport(sqlite_path(url), last_backup(url), players, games)

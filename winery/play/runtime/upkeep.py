"""Deleting expired data, and the daily backup. docs/privacy.md says how long things are kept."""

import logging
from datetime import timedelta

from winery.data.done_once import claim, forget_expired
from winery.data.playing.marks import forget_marks
from winery.data.playing.milestones import forget_milestones
from winery.data.playing.reviews import forget_reviews
from winery.data.sending.posts import forget_posts, forget_tokens
from winery.data.server.servers import forget_names_in_idle_servers
from winery.data.storage.backup import back_up_daily
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, last_closed_everywhere
from winery.play.runtime.club import Club, first_id_at
from winery.play.runtime.timed_jobs import every
from winery.play.sending.posts import BOARD, TODAY

log = logging.getLogger(__name__)

_POSTS_KEPT = timedelta(days=30)
_REVIEWS_KEPT = timedelta(days=30)
_NAMES_KEPT = timedelta(days=180)
"""Discord does not tell a bot without intents that it was removed, so long disuse implies it."""


@every(300)
async def delete_expired(club: Club) -> None:
    now = club.now()
    async with club.database.write() as connection:
        await forget_tokens(connection, now)
        await forget_expired(connection, now)
        await forget_marks(connection, last_closed_everywhere(now) + DAY)
        await forget_milestones(connection, (now - _POSTS_KEPT).date())
        await forget_posts(connection, [BOARD, TODAY], first_id_at(now - _POSTS_KEPT))
        if await claim(connection, "deserted servers", now, now + DAY):
            await forget_names_in_idle_servers(connection, now.date(), now.date() - _NAMES_KEPT)
        if await claim(connection, "old reviews", now, now + DAY):
            await forget_reviews(connection, first_id_at(now - _REVIEWS_KEPT))


async def keep_backups(club: Club, database_url: str) -> None:
    try:
        await back_up_daily(database_url, club.now().date())
    except Refusal as refusal:
        log.error("Today's backup was not made: %s", refusal)

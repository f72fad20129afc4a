"""A word in the evening, for those who asked, before a streak lapses."""

from collections.abc import AsyncIterator

from winery.data.playing.players import claim_reminder, wanting_reminders
from winery.play.calendar.zones import zone_called
from winery.play.players.streaks import Streak, read_streak
from winery.play.runtime.club import Club

HOUR = 20


async def claim_reminders(club: Club, most: int) -> AsyncIterator[tuple[int, Streak]]:
    """Each player at most once a day, in whichever process. Any past `most` stay due."""
    async with club.database.read() as connection:
        wanting = await wanting_reminders(connection)
    for player_id, zone, reminded in wanting:
        local = club.now().astimezone(zone_called(zone))
        if local.hour < HOUR or (reminded and reminded >= local.date()):
            continue
        async with club.database.write() as connection:
            claimed = await claim_reminder(connection, player_id, local.date())
            streak = await read_streak(connection, player_id, local.date())
        if claimed and streak.current and not streak.includes_today:
            yield player_id, streak
            if not (most := most - 1):
                return

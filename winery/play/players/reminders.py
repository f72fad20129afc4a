"""A DM in the evening, for those who asked for it, before their streak lapses."""

from dataclasses import dataclass
from datetime import date

from winery.data.players.settings import claim_reminder, load_player, wanting_reminders
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY
from winery.play.outbox import Priority, Send, enqueue
from winery.play.players.achievements import Streak, read_streak
from winery.play.players.zones import today_for, zone_called
from winery.play.runtime.services import Services

_HOUR = 20


@dataclass(frozen=True)
class Remind(Send):
    kind = "remind"
    priority = Priority.LOW
    player_id: int
    day: str


async def enqueue_reminders(services: Services) -> None:
    """Enqueue the reminders that are due: at most one a day for a player, across all processes."""
    async with services.database.read() as connection:
        wanting = await wanting_reminders(connection)
    for player_id, zone, reminded in wanting:
        local = services.now().astimezone(zone_called(zone))
        day = local.date()
        # Moving west makes the last reminder's day tomorrow. Any later day is a wrong clock's.
        if local.hour < _HOUR or reminded in (day, day + DAY):
            continue
        async with services.database.write() as connection:
            claimed = await claim_reminder(connection, player_id, day)
            if claimed and await _streak_at_risk(connection, player_id, day):
                await enqueue(connection, Remind(player_id, str(day)), services.now())


async def streak_to_remind_of(services: Services, reminder: Remind) -> Streak | None:
    """Return the streak, unless its player has since played or opted out, or the day has ended."""
    async with services.database.read() as connection:
        today = await today_for(connection, reminder.player_id, services.now())
        player = await load_player(connection, reminder.player_id)
        if player.reminders and str(today) == reminder.day:
            return await _streak_at_risk(connection, reminder.player_id, today)
    return None


async def _streak_at_risk(connection: Connection, player_id: int, today: date) -> Streak | None:
    streak = await read_streak(connection, player_id, today)
    return streak if streak.current and not streak.includes_today else None

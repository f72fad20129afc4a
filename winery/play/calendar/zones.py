"""Which time zone applies to a player."""

from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo

from winery.data.playing.players import zone_name
from winery.data.playing.zone_changes import load_open_day
from winery.data.storage.database import Connection
from winery.play.calendar.days import has_begun_anywhere
from winery.words import zone_city

COMMON = (
    *("Pacific/Honolulu", "America/Anchorage", "America/Los_Angeles", "America/Denver"),
    *("America/Chicago", "America/New_York", "America/Halifax", "America/Sao_Paulo", "UTC"),
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "Asia/Dubai"),
    *("Asia/Karachi", "Asia/Kolkata", "Asia/Dhaka", "Asia/Bangkok", "Asia/Singapore", "Asia/Tokyo"),
    *("Australia/Adelaide", "Australia/Brisbane", "Australia/Sydney", "Pacific/Auckland"),
)
"""From west to east, few enough for one menu."""


@cache  # ZoneInfo keeps only eight, and reads the others from their files again.
def zone_called(name: str | None) -> ZoneInfo:
    return ZoneInfo(name or "UTC")


async def zone_of(connection: Connection, player_id: int) -> ZoneInfo:
    return zone_called(await zone_name(connection, player_id))


async def today_for(connection: Connection, player_id: int, now: datetime) -> date:
    """The date in their zone, unless a move west has taken them back to a day that had ended."""
    local = now.astimezone(await zone_of(connection, player_id)).date()
    stored = await load_open_day(connection, player_id)
    # A day that has begun nowhere was stored under a wrong clock.
    return max(local, stored.day) if stored and has_begun_anywhere(stored.day, now) else local


def city(zone: str) -> str:
    """A zone's short name, such as `New York`. IANA's `Etc/GMT-2` means UTC+2."""
    if zone.startswith("Etc/GMT") and zone[7:]:
        return f"UTC{-int(zone[7:]):+d}"
    return zone_city(zone)

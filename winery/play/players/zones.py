"""Which time zone applies to a player, and what a change of zone does to their days.

A day ends at midnight in the most westerly zone that the player has had during it. So a move west
reopens no day that has ended, and a move east can be taken back until the old zone's midnight.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo

from winery.data.players import zones
from winery.data.players.settings import lock_player, zone_and_open_day
from winery.data.players.zones import Mover, OpenDay
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, has_begun_anywhere, start_of
from winery.words import zone_city

COMMON = (
    *("Pacific/Honolulu", "America/Anchorage", "America/Los_Angeles", "America/Denver"),
    *("America/Chicago", "America/New_York", "America/Halifax", "America/Sao_Paulo", "UTC"),
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "Asia/Dubai"),
    *("Asia/Karachi", "Asia/Kolkata", "Asia/Dhaka", "Asia/Bangkok", "Asia/Singapore", "Asia/Tokyo"),
    *("Australia/Adelaide", "Australia/Brisbane", "Australia/Sydney", "Pacific/Auckland"),
)
"""The zones that a menu offers, from west to east."""


@cache  # ZoneInfo keeps only eight, and reads the others from their files again.
def zone_called(name: str | None) -> ZoneInfo:
    return ZoneInfo(name or "UTC")


async def zone_of(connection: Connection, player_id: int) -> ZoneInfo:
    return zone_called((await zone_and_open_day(connection, player_id))[0])


async def today_for(connection: Connection, player_id: int, now: datetime) -> date:
    return (await zone_and_today(connection, player_id, now))[1]


async def zone_and_today(
    connection: Connection, player_id: int, now: datetime
) -> tuple[ZoneInfo, date]:
    """Return the player's zone and date. A move west does not reopen a day that had ended."""
    name, open_day = await zone_and_open_day(connection, player_id)
    if not (open_day and has_begun_anywhere(open_day, now)):  # Or a wrong clock stored it.
        open_day = date.min
    return zone_called(name), max(now.astimezone(zone_called(name)).date(), open_day)


def city(zone: str) -> str:
    """Return a zone's short name, such as `New York`. IANA's `Etc/GMT-2` means UTC+2."""
    if zone.startswith("Etc/GMT") and zone[7:]:
        return f"UTC{-int(zone[7:]):+d}"
    return zone_city(zone)


@asynccontextmanager
async def changing_zone(
    connection: Connection, player_id: int, now: datetime
) -> AsyncIterator[None]:
    """Adjust a player's days if the code inside this block changes the zone that they are in."""
    await lock_player(connection, player_id)
    old = await zone_of(connection, player_id)
    yield
    await move_days(connection, old, await zone_of(connection, player_id), now, id=player_id)


async def move_days(
    connection: Connection, old: ZoneInfo, new: ZoneInfo, now: datetime, **who: int | None
) -> None:
    """Adjust the days of the players whose columns have the values in `who`."""
    if new.key == old.key:
        return
    midnight = start_of(now.astimezone(old).date(), old).astimezone(old)
    new_today = now.astimezone(new).date()
    open_days: dict[int, OpenDay] = {}
    corrected: dict[int, date] = {}
    short: list[tuple[int, date]] = []
    for mover in await zones.lock_movers(connection, midnight, **who):
        day, ends_at = before = _open_day(mover, old, now)
        if before == mover.open_day:
            corrected[mover.player_id] = day
        if new_today < day and _is_new(mover, day):
            day, ends_at = new_today, now
        new_end = start_of(day + DAY, new)
        open_days[mover.player_id] = OpenDay(day, max(ends_at, new_end))
        for n in range(max((new_today - day).days, 0) + 1):
            if _is_cut_short(ends_at + n * DAY, new_end + n * DAY, now):
                short.append((mover.player_id, day + n * DAY))
    await zones.save_open_days(connection, open_days)
    await zones.forget_short_days(connection, corrected)
    await zones.add_short_days(connection, short)


def _is_cut_short(old_end: datetime, new_end: datetime, now: datetime) -> bool:
    """Whether a move takes over a third of what was left of a day."""
    return old_end - max(new_end, now) > min(old_end - now, DAY) / 3


def _open_day(mover: Mover, zone: ZoneInfo, now: datetime) -> OpenDay:
    stored = mover.open_day
    if stored and now < stored.ends_at and has_begun_anywhere(stored.day, now):
        return stored
    today = now.astimezone(zone).date()
    return OpenDay(today, start_of(today + DAY, zone))


def _is_new(mover: Mover, day: date) -> bool:
    """Whether the player first came on this day, so that no day has ended for them."""
    return not (mover.has_played_before or (mover.open_day and mover.open_day.day < day))

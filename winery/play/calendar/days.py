"""When a day's deal and puzzle open and close, in one time zone and in all of them."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

DAY = timedelta(days=1)
GRACE = timedelta(hours=6)
"""How long after its day an attempt already begun still counts."""
_FURTHEST_WEST, _FURTHEST_EAST = timedelta(hours=12), timedelta(hours=14)


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def has_begun_anywhere(day: date, now: datetime) -> bool:
    return day <= day_of(now + _FURTHEST_EAST)


def closing_time(day: date, zone: tzinfo) -> datetime:
    """When an attempt at this day stops counting, for someone in this zone."""
    return start_of(day + DAY, zone) + GRACE


def last_closed_everywhere(now: datetime) -> date:
    return last_closed(now - _FURTHEST_WEST)


def open_days(now: datetime) -> list[date]:
    """The days that have begun in some time zone and have not yet closed in all of them."""
    first, last = last_closed_everywhere(now) + DAY, day_of(now + _FURTHEST_EAST)
    return [first + n * DAY for n in range((last - first).days + 1)]


def is_open_anywhere(day: date | None, now: datetime) -> bool:
    return day is not None and day > last_closed_everywhere(now)


def last_closed(now: datetime) -> date:
    """The latest day that has closed in UTC."""
    return day_of(now - GRACE) - DAY


def streaks(days: set[date], today: date) -> tuple[int, int]:
    """The current streak, which lasts until a whole day is missed, and the longest streak."""
    lengths: dict[date, int] = {}
    for day in sorted(days):
        lengths[day] = lengths.get(day - DAY, 0) + 1
    return lengths.get(today) or lengths.get(today - DAY, 0), max(lengths.values(), default=0)

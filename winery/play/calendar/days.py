"""When days, weeks and months open and close, in one time zone and in all of them."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from itertools import count, takewhile

DAY = timedelta(days=1)
_GRACE = timedelta(hours=6)
"""How long after its day an attempt already begun still counts."""
_FURTHEST_WEST, _FURTHEST_EAST = timedelta(hours=12), timedelta(hours=14)


def day_of(moment: datetime) -> date:
    """Return the date in UTC."""
    return moment.astimezone(UTC).date()


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def has_begun_anywhere(day: date, now: datetime) -> bool:
    return day <= day_of(now + _FURTHEST_EAST)


def closing_time(day: date, zone: tzinfo) -> datetime:
    """Return when an attempt at this day stops counting, for someone in this zone."""
    return start_of(day + DAY, zone) + _GRACE


def last_closed_everywhere(now: datetime) -> date:
    """Return the latest day whose closing time has passed in every time zone."""
    return day_of(now - _FURTHEST_WEST - _GRACE) - DAY


def open_days(now: datetime) -> list[date]:
    """Return the days that have begun in some time zone and have not yet closed in all of them."""
    first, last = last_closed_everywhere(now) + DAY, day_of(now + _FURTHEST_EAST)
    return [first + n * DAY for n in range((last - first).days + 1)]


def is_open_anywhere(day: date | None, now: datetime) -> bool:
    return day is not None and day > last_closed_everywhere(now)


def days_in_a_row(days: set[date], today: date, excused: Collection[date] = ()) -> int:
    """Return the length of the streak up to today. Missing today or an excused day is free."""
    unbroken = {*days, today, *excused}
    run = takewhile(unbroken.__contains__, (today - n * DAY for n in count()))
    return len(days.intersection(run))


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def span(self, day: date) -> tuple[date, date]:
        """Return the first and last days of the period around a day. Weeks start on Monday."""
        match self:
            case Period.TODAY:
                return day, day
            case Period.WEEK:
                monday = day - day.weekday() * DAY
                return monday, monday + 6 * DAY
            case Period.MONTH:
                first = day.replace(day=1)
                return first, (first + 31 * DAY).replace(day=1) - DAY
            case Period.ALL:
                return date.min + DAY, date.max - DAY

    def before(self, day: date) -> date:
        """Return the last day of the period before the one that holds this day."""
        return self.span(day)[0] - DAY

    def last_finished(self, now: datetime) -> tuple[date, date]:
        """Return the first and last days of the latest such period to have closed everywhere."""
        return self.span(self.before(last_closed_everywhere(now) + DAY))

    def key(self, day: date) -> str:
        """Return the name under which standings are stored for the period around a day."""
        return f"{self}{self.span(day)[0]:%Y%m%d}" if self is not Period.ALL else str(self)


def minute_of_week(moment: datetime, zone: tzinfo) -> int:
    """Return the minutes since Monday at 00:00 in that zone."""
    local = moment.astimezone(zone)
    return (local.weekday() * 24 + local.hour) * 60 + local.minute


def next_weekly_time(minute: int, zone: tzinfo, after: datetime) -> datetime:
    """Return when that minute of the week next comes.

    A time that the clocks skip comes an hour late, and one that they repeat comes once.
    """
    monday = Period.WEEK.span(after.astimezone(zone).date())[0]
    local = datetime.combine(monday, time(), zone) + timedelta(minutes=minute)
    return (local if local.astimezone(UTC) > after else local + 7 * DAY).astimezone(UTC)

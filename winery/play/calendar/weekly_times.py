"""A time that comes every week by local clocks, whatever daylight saving does."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from winery.play.calendar.periods import Period

_WEEK = timedelta(weeks=1)


def minute_of_week(moment: datetime, zone: tzinfo) -> int:
    """Counted from Monday at 00:00."""
    local = moment.astimezone(zone)
    return (local.weekday() * 24 + local.hour) * 60 + local.minute


def next_weekly_time(minute: int, zone: tzinfo, after: datetime) -> datetime:
    """A time that the clocks skip comes an hour late, and one that they repeat comes once."""
    monday = Period.WEEK.span(after.astimezone(zone).date())[0]
    local = datetime.combine(monday, time(), zone) + timedelta(minutes=minute)
    return (local if local.astimezone(UTC) > after else local + _WEEK).astimezone(UTC)

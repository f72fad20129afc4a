"""The spans of time that leaderboards cover."""

from datetime import date, datetime
from enum import StrEnum

from winery.play.calendar.days import DAY, last_closed_everywhere


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def span(self, day: date) -> tuple[date, date]:
        """The first and last days of the period that holds this one. Weeks start on Monday."""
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
        """The last day of the period before the one that holds this day."""
        return self.span(day)[0] - DAY

    def last_finished(self, now: datetime) -> tuple[date, date]:
        """The first and last days of the latest such period to have closed everywhere."""
        return self.span(self.before(last_closed_everywhere(now) + DAY))

    def key(self, day: date) -> str:
        return f"{self}{self.span(day)[0]:%Y%m%d}" if self is not Period.ALL else str(self)

"""Reading a wording as a span, a day or a time of day. Every term of it must be used.

A wording comes from `vocabulary.py`, and looks like `next weekday4 at 8 evening`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY
from winery.words import tr, written_date

_MINUTES = {"second": 1 / 60, "minute": 1, "h": 60, "hour": 60, "day": 1440, "week": 10080}
_MINUTES |= {"fortnight": 20160, "month": 43200, "year": 525600}
_AMOUNT = re.compile(rf"(\d+(?:\.\d+)?) ({'|'.join(_MINUTES)})\b(?: and\b)? ?")
_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_STEP = rf"(\d{{1,4}}) ({'|'.join(_STEPS)})"
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1, "aftertomorrow": 2}
_DATE_ORDERS = {
    r"(\d{4}) (?:month)?(\d\d?) (\d\d?)": ["ymd"],
    r"(\d\d?) month(\d+)(?: (\d\d|\d{4}))?": ["dmy"],
    r"month(\d+) (\d\d?)(?: (\d\d|\d{4}))?": ["mdy"],
    r"(\d\d?) (\d\d?)(?: (\d\d|\d{4}))?": ["dmy", "mdy"],
    r"(\d\d?)": ["d"],
}
_LONGEST_GAP = 9 * 12
"""Months that may pass before a date comes again, as 29 February does."""
_PART_OF_DAY = re.compile(r"\b(?:morning|afternoon|evening|night|tonight)\b")
_CLOCK = re.compile(
    r"(?:at )?(?:(?P<offset>\d\d?) (?:minute )?(?P<side>past|to) )?"
    r"(?:(?P<midnight>midnight)|(?P<hour>\d\d?)"
    r"(?:(?:[:.]| h | oclock | (?=\d\d [ap]m)|)(?P<minute>\d\d)(?::\d\d(?:\.\d+)?| minute)?)?"
    r"(?: (?:h|hour|oclock))?(?: (?P<half>[ap]m))?)"
    r"(?: (?P<sign>and|less) (?P<extra>half|quarter|\d\d?))?"
)
_NIGHT_ENDS_AT, _TONIGHT_ENDS_AT = 6, 4
"""“At night” or “tonight”, 12 and any hour below this one are after midnight."""


class Looking(IntEnum):
    BACK = -1
    AHEAD = 1


class Clock(NamedTuple):
    """A time of day that was found in a wording."""

    day: str
    """The rest of the wording, which should name a day or be empty."""
    times: list[timedelta]
    """Each reading, from the start of that day. Its night runs past 24 hours."""
    is_bare: bool
    """Whether it is only a number, which might be something else."""


class WrongWeekday(Refusal):
    def __init__(self, day: date) -> None:
        written = written_date(day, "EEEE d MMMM y")
        super().__init__(tr("The weekday does not fit that date, which is {date}.", date=written))


def span(wording: str) -> timedelta | None:
    """Read a length of time, such as `1 hour and 30 minute` or `1 h 30`."""
    wording = re.sub(r"^(\d+) and half (\w+)$", r"\1.5 \2", wording)
    wording = re.sub(r"^((?:h|hour) and half)$", r"1 \1", wording)
    wording = re.sub(r"^(\d+) (\w+) and half$", r"\1.5 \2", wording)
    wording = re.sub(r"\b(h|hour) (?:and )?([0-5]?\d)$", r"\1 \2 minute", wording)
    if not wording or _AMOUNT.sub("", wording):
        return None
    minutes = sum(float(count) * _MINUTES[unit] for count, unit in _AMOUNT.findall(wording))
    return timedelta(minutes=min(minutes, 10**6))


def without_part_of_day(wording: str) -> tuple[str, str]:
    """Return the wording without a term such as `evening`, and that term."""
    if not (found := _PART_OF_DAY.search(wording)):
        return wording, ""
    rest = wording.replace(found[0], "today" if found[0] == "tonight" else "", 1)
    return " ".join(re.sub(r"\bthis\b(?! weekday)", "today", rest).split()), found[0]


def clocks(wording: str) -> Iterator[Clock]:
    """Yield each way to take a time of day out of the wording."""
    wording, part = without_part_of_day(_start_of_range(wording))
    terms = wording.split()
    for start, term in enumerate(terms):
        if not (term[0].isdecimal() or term in ("at", "midnight")):
            continue
        for end in range(start + 1, min(start + 8, len(terms)) + 1):
            found = _CLOCK.fullmatch(" ".join(terms[start:end]))
            if found and (times := _times(found, part)):
                yield Clock(" ".join(terms[:start] + terms[end:]), times, found[0].isdecimal())


def _start_of_range(wording: str) -> str:
    """Turn `5 until 7 pm` into `5 pm`, unless the range may cross noon or midnight."""
    found = re.search(r"\b(\d\d?) until (\d\d?)\b(?![:.])", wording)
    if not found:
        return wording
    first, last = int(found[1]), int(found[2])
    in_one_half_of_the_day = first < last and last != 12 and (first > 12) == (last > 12)
    return wording.replace(found[0], found[1]) if in_one_half_of_the_day else wording


def _times(found: re.Match[str], part: str) -> list[timedelta]:
    extra = {"half": "30", "quarter": "15"}.get(found["extra"], found["extra"])
    counts = [int(count) for count in (found["minute"], found["offset"], extra) if count]
    if len(counts) > 1 or sum(counts) > 59:
        return []
    if found["side"] == "to" and "minute" not in found[0] and counts[0] % 5:
        return []  # Minutes before an hour come in fives, so "8 to 9pm" is a range of hours.
    minutes = -sum(counts) if found["side"] == "to" or found["sign"] == "less" else sum(counts)
    hours = ([24] if part else [24, 0]) if found["midnight"] else _hours(found, part)
    return [timedelta(hours=hour, minutes=minutes) for hour in hours]


def _hours(found: re.Match[str], part: str) -> list[int]:
    hour, terms = int(found["hour"]), found[0].split()
    if hour > (12 if found["half"] else 24):
        return []
    if found["half"]:
        hours = [hour % 12 + 12 * (found["half"] == "pm")]
    elif hour > 12 or found["hour"] in ("0", "00"):
        hours = [hour]
    elif part:
        hours = [hour % 12, hour % 12 + 12]
    elif hour == 12 or found["hour"][0] == "0" or "h" in terms:
        hours = [hour]
    else:
        hours = [hour, hour + 12]
    if not part or (part == "morning" and hours == [0, 12]):
        return hours
    dusk = _TONIGHT_ENDS_AT if part == "tonight" else _NIGHT_ENDS_AT
    fitting = {
        "morning": range(12),
        "afternoon": range(12, 22),
        "evening": range(15, 27),
    }.get(part, range(12 + dusk, 24 + _NIGHT_ENDS_AT))
    return sorted(one for hour in hours for one in (hour, hour + 24) if one in fitting)[:1]


@lru_cache(maxsize=256)  # A time with a zone is read once for each zone that it could mean.
def days(wording: str, today: date, looking: Looking) -> list[list[date]]:
    """Return each reading as a list of days, of which the first that will do is meant.

    Raises `WrongWeekday` for a date and a weekday that disagree.
    """
    if wording in _NEAR_DAYS:
        return [[today + _NEAR_DAYS[wording] * DAY]]
    wording = re.sub(rf"^last ({'|'.join(_STEPS)})$", r"1 \1 ago", wording)
    for pattern, sign in ((f"in {_STEP}", 1), (f"{_STEP} ago", -1)):
        if found := re.fullmatch(pattern, wording):
            with suppress(ValueError, OverflowError):  # Outside the years 1 to 9999.
                return [[today + _STEPS[found[2]] * (sign * int(found[1]))]]
            return []
    if not (found := re.search(r"\bweekday(\d)\b", wording)):
        return [[day] for day in _dates(wording, today, looking)]
    weekday, rest = int(found[1]), " ".join(wording.replace(found[0], "", 1).split())
    if readings := _weekdays(weekday, rest, today, looking):
        return readings
    named = [today + _NEAR_DAYS[rest] * DAY] if rest in _NEAR_DAYS else _dates(rest, today, looking)
    if named and all(day.weekday() != weekday for day in named):
        raise WrongWeekday(named[0])
    return [[day] for day in named if day.weekday() == weekday]


def _weekdays(weekday: int, which: str, today: date, looking: Looking) -> list[list[date]]:
    this_week = today + (weekday - today.weekday()) * DAY
    coming, week = today + relativedelta(weekday=weekday), 7 * DAY
    nearest = coming if looking is Looking.AHEAD or coming == today else coming - week
    match which:
        case "" | "this":
            return [[nearest, nearest + looking * week]]
        case "next" if coming == today:
            return [[today], [today + week]] if looking is Looking.AHEAD else [[today + week]]
        case "next":
            return [[coming]]
        case "last":
            return [[coming - week]]
        case "last week" | "this week" | "next week":
            return [[this_week + (("last", "this", "next").index(which[:4]) - 1) * week]]
    return []


def _dates(wording: str, today: date, looking: Looking) -> list[date]:
    parts = re.sub(r"[-./]", " ", re.sub(r"^in (?=.*month\d)|(?<=\d) th\b", "", wording))
    # `26-07-13` may also begin with the year, if that is the present one.
    this_year_first = {rf"({today:%y}) (\d\d) (\d\d)": ["ymd"]} if "-" in wording else {}
    found = (
        _nearest_date(dict(zip(order, match.groups(), strict=True)), today, looking)
        for pattern, orders in (_DATE_ORDERS | this_year_first).items()
        if (match := re.fullmatch(pattern, parts))
        for order in orders
    )
    return sorted({day for day in found if day})


def _nearest_date(parts: dict[str, str], today: date, looking: Looking) -> date | None:
    day, month = int(parts["d"]), int(parts["m"]) if "m" in parts else None
    if year := parts.get("y"):
        century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
        with suppress(ValueError):
            return date(century + int(year), month or 0, day)
        return None
    for months in range(_LONGEST_GAP):
        years, index = divmod(today.month - 1 + months * looking, 12)
        if month in (None, index + 1):
            with suppress(ValueError):
                if ((one := date(today.year + years, index + 1, day)) - today).days * looking >= 0:
                    return one
    return None

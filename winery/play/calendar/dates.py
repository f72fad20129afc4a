"""Reading a past day as people write it, and spelling one out."""

import re
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta

from winery.engine.errors import Refusal
from winery.engine.text import normalise, quoted
from winery.words import one_of, tr, written_date

FIRST_DAY = date(2000, 1, 1)

_DAYS_AGO = {"today": 0, "yesterday": 1, "day before yesterday": 2, "tomorrow": -1}
_COUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_AGO = re.compile(rf"([0-9]{{1,4}}|{'|'.join(_COUNTS)}) ?({'|'.join(_UNITS)})s? (?:ago|back)")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the|on|at)\b"
    r"|(?:(?<=\d)t|\b)\d\d?(?::\d\d)+(?: ?[ap]m|z)?\b"  # A time of day.
)
_DEFAULTS = (datetime.fromisoformat("2004-01-01"), datetime.fromisoformat("2008-03-02"))
"""Two defaults for dateutil. A part of the date that is the same with both was in the text."""


def format_day(day: date) -> str:
    return written_date(day, "d MMMM y")


def read_day(text: str, today: date) -> date:
    """Today or a past day: the latest that fits, if the year or the month is left out.

    Raises `Refusal` for one that is unreadable, ambiguous or in the future.
    """
    days = sorted(
        _possible_dates(" ".join(_FILLER.sub(" ", normalise(text)).split()).strip(" ."), today)
    )
    if not days:
        examples = one_of([today - _UNITS["day"], "yesterday"])
        raise Refusal(
            # Translators: {examples} are things to type, which are read only in English.
            tr(
                "{text} is not a date I can read; try {examples}.",
                text=quoted(text),
                examples=examples,
            )
        )
    days = [day for day in days if FIRST_DAY <= day <= today] or days[:1]
    if len(days) > 1:
        meanings = one_of(map(format_day, days))
        raise Refusal(
            # Translators: only English names of months are read, so say "as an English word".
            tr(
                "{text} could be {dates}; write the month as a word.",
                text=quoted(text),
                dates=meanings,
            )
        )
    written = format_day(days[0])
    if days[0] > today:
        raise Refusal(
            tr(
                "{date} is in the future; today is {today} for you.",
                date=written,
                today=format_day(today),
            )
        )
    if days[0] < FIRST_DAY:
        raise Refusal(
            tr(
                "{date} is too early; dailies go back to {first}.",
                date=written,
                first=format_day(FIRST_DAY),
            )
        )
    return days[0]


def _possible_dates(text: str, today: date) -> set[date]:
    if text in _DAYS_AGO:
        return {today - relativedelta(days=_DAYS_AGO[text])}
    if text.startswith("last ") and (unit := _UNITS.get(text.removeprefix("last "))):
        return {today - unit}
    if found := _AGO.fullmatch(text):
        count = int(found[1]) if found[1].isdecimal() else max(1, _COUNTS.index(found[1]))
        with suppress(ValueError):  # Before the year 1.
            return {today - _UNITS[found[2]] * count}
        return set()
    if _WEEKDAY.fullmatch(name := text.removeprefix("last ")):
        earliest = -6 if name == text else -7
        return {today + relativedelta(days=earliest, weekday=_WEEKDAYS.index(name[:3]))}
    words = re.findall(
        r"\d+|[a-z]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", _WEEKDAY.sub("", text))
    )
    if not 0 < len(words) <= 3 or any(word.isdecimal() and len(word) > 4 for word in words):
        return set()
    is_year_first = words[0].isdecimal() and len(words[0]) == 4
    orders = [False] if is_year_first else [False, True]
    days = {day for day_first in orders if (day := _parse_date(" ".join(words), day_first, today))}
    named = {name[:3] for name in _WEEKDAY.findall(text)}
    return {day for day in days if _WEEKDAYS[day.weekday()] in named} or days


def _parse_date(text: str, day_first: bool, today: date) -> date | None:
    """Parse a date. If its year or month is missing, take the latest match up to today."""
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first) for default in _DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    if one.day != other.day or one.time() != _DEFAULTS[0].time():
        return None
    if one.year == other.year:
        return one.date() if one.month == other.month else None
    months_back = (today - relativedelta(months=back, day=one.day) for back in range(8 * 12 + 12))
    return next(
        day
        for day in months_back
        if day <= today
        and day.day == one.day
        and (one.month != other.month or day.month == one.month)
    )

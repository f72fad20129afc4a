"""Reading a race's start or a daily's date, as people say them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import chain, product
from typing import NamedTuple

from winery.engine.errors import Refusal
from winery.engine.text import check_length, quoted
from winery.play.calendar import grammar
from winery.play.calendar.days import DAY, start_of
from winery.play.calendar.grammar import Clock, Looking, WrongWeekday
from winery.play.calendar.vocabulary import LONGEST_TEXT, wordings
from winery.play.calendar.zone_names import zones_in
from winery.words import ENGLISH, current_language, one_of, tr, written_date

_FURTHEST = timedelta(days=7)
"""The whole of the day that is this far ahead can be chosen."""
_DOTTED_DATE = re.compile(r"\b\d\d?\.\d\d?\.$")
"""German writes 20 July as `20.07.`, which would otherwise be read as 20:07."""
_FEW_HOURS = 4
"""“In 2” may mean hours, up to this number."""


class Start(NamedTuple):
    moment: datetime
    is_local: bool
    """Whether it rests on the player's time zone, as a span or a time with its own does not."""
    named_zone: tzinfo | None = None
    """The zone that was typed with it."""


class WhichStart(Refusal):
    def __init__(self, text: str, starts: list[Start], zone: tzinfo) -> None:
        self.starts, self.zone = starts, zone
        clocks = [start.moment.astimezone(zone) for start in starts]
        if len({one.hour % 12 for one in clocks}) == 1 < len({one.hour for one in clocks}):
            # Translators: "am" and "pm" are read in every language, and so are your own words.
            sentence = tr("{text} could be morning or evening; add am or pm.", text=quoted(text))
        else:
            sentence = tr("{text} could be more than one time; pick one.", text=quoted(text))
        super().__init__(sentence)


def find_start(text: str, now: datetime, zone: tzinfo, *, weekly: bool = False) -> Start:
    """Read a moment within the coming week. A time of day is taken in `zone`.

    Raises `WhichStart` if there are several readings, and another `Refusal` if none will do.
    Only a `weekly` start may say "every friday".
    """
    check_length(text := text.strip(), LONGEST_TEXT)
    today, shown = now.astimezone(zone).date(), quoted(text)
    readings = {one.moment: one for one in _readings(text, now.astimezone(UTC), zone, weekly)}
    if not readings or _DOTTED_DATE.search(text):
        days = _days(text, today)
        if any(today <= day <= today + _FURTHEST for day in days):
            raise Refusal(tr("{text} is a day; add the time.", text=shown))
        if days and readings:
            raise Refusal(
                tr(
                    "{text} could be a day or a time; write a time with a colon, as in 20:30.",
                    text=shown,
                )
            )
    if not readings:
        examples = tr("in 20 minutes, or friday 8pm")
        raise Refusal(
            tr("I cannot read {text} as a time; try {examples}.", text=shown, examples=examples)
        )
    coming = [readings[moment] for moment in sorted(readings) if moment > now]
    if not coming:
        raise Refusal(tr("{text} has already passed.", text=shown))
    limit = start_of(today + _FURTHEST + DAY, zone)
    if not (starts := [start for start in coming if start.moment <= limit]):
        raise Refusal(tr("{text} is over a week away, which is as far as I plan.", text=shown))
    if len(starts) > 1:
        raise WhichStart(text, starts, zone)
    return starts[0]


def exact_text(start: Start, zone: tzinfo) -> str:
    """Return text that is read as this start and no other."""
    local = start.moment.astimezone(zone)
    if start.is_local and not is_repeated(local):
        return f"{local:%Y-%m-%d %Hh%M}"
    return f"<t:{start.moment.timestamp():.0f}>"


def is_repeated(local: datetime) -> bool:
    """Whether the clocks show this time twice, because they go back."""
    return local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()


def _discord_timestamp(text: str) -> datetime | None:
    found = re.fullmatch(r"[\s`]*<t:([0-9]{1,10})(?::[a-zA-Z])?>[\s`]*", text)
    return datetime.fromtimestamp(int(found[1]), UTC) if found else None


def _days(text: str, today: date) -> list[date]:
    """Return the days that the text could be, if it names no time."""
    days = []
    for wording in chain.from_iterable(wordings(text)):
        with suppress(WrongWeekday):
            days += grammar.days(grammar.without_part_of_day(wording)[0], today, Looking.AHEAD)
    return [] if text.isdecimal() else [one[0] for one in days]


def _readings(text: str, now: datetime, zone: tzinfo, weekly: bool) -> list[Start]:
    if stamp := _discord_timestamp(text):
        return [Start(stamp, is_local=False)]
    if starts := _starts(text, now, [zone], weekly):
        return [start._replace(named_zone=None) for start in starts]
    for rest, zones in zones_in(text):
        found = _starts(rest, now, zones, weekly) if zones else []
        if starts := [start._replace(is_local=False) for start in found if start.is_local]:
            return starts
    return []


def _starts(text: str, now: datetime, zones: list[tzinfo], weekly: bool) -> list[Start]:
    """Return the readings in the player's language, or else those in the other languages."""
    starts: list[Start] = []
    for group in wordings(text):
        mistake = None
        for wording in (one.replace("every ", "") for one in group) if weekly else group:
            spans, may_be_a_clock = _spans(wording)
            starts += [Start((now + one).replace(microsecond=0), is_local=False) for one in spans]
            for clock, zone in product(grammar.clocks(wording), zones) if may_be_a_clock else ():
                try:
                    starts += _starts_at(clock, now, zone)
                except WrongWeekday as error:
                    mistake = error
        if starts:
            break
        if mistake:
            raise mistake
    return starts


def _spans(wording: str) -> tuple[list[timedelta], bool]:
    """Return the spans that the wording could be, and whether it could also be a time of day."""
    if found := re.fullmatch(r"(in )?([1-9]\d{0,2})", wording):
        count = int(found[2])
        if not found[1]:
            return [timedelta(minutes=count)] * (5 <= count <= 24), True
        return [timedelta(minutes=count)] + [timedelta(hours=count)] * (count <= _FEW_HOURS), False
    if found := re.fullmatch(r"in (\d\d?):([0-5]\d)", wording):
        hours = timedelta(hours=int(found[1]), minutes=int(found[2]))
        return [hours] + [hours / 60] * (int(found[1]) > _FEW_HOURS), False
    if past := wording.endswith(" ago") and grammar.span(wording.removesuffix(" ago")):
        return [-past], False
    if (span := grammar.span(wording.removeprefix("in "))) is None:
        return [], True
    # French and Portuguese write the time of day as 20h30, and English writes a span as 2h.
    is_english = current_language() == ENGLISH
    # The hours of "in 2 days 20h" and of "20h30min" may be a time of day too.
    if found := re.fullmatch(r"in \d+ (?:day|week) (\d\d?) h\b.*|(\d\d?) h \d\d minute", wording):
        return [span], int(found[1] or found[2]) > 12 or not is_english
    if not (found := re.fullmatch(r"([01]?\d|2[0-4])(\.\d\d| h \d\d)?(?: h)?", wording)):
        return [span], False
    if re.fullmatch(r"0\d", found[1]) or int(found[1]) > 12:
        return [span] * (is_english and not found[2]), True
    return [span], bool(found[2]) or not is_english


def _starts_at(clock: Clock, now: datetime, zone: tzinfo) -> Iterator[Start]:
    today = now.astimezone(zone).date()
    if re.fullmatch(r"\d+" if not clock.is_bare else r"(?:weekday\d )?\d+", clock.day):
        return  # A number on its own is not taken for a day of the month.
    if not clock.day:
        readings = [[today - DAY, today, today + DAY]]
    elif clock.day == "today" and len(clock.times) == 1 and clock.times[0] >= DAY:
        readings = [[today - DAY, today]]  # In the small hours, tonight began yesterday.
    else:
        readings = grammar.days(clock.day, today, Looking.AHEAD)
    for days in readings:
        if not 1 < days[0].year < 9999:
            continue
        for since_midnight in clock.times:
            # A time that the clocks skip or repeat has two readings.
            for fold in (0, 1):
                local = [datetime.combine(day, time(), zone) + since_midnight for day in days]
                moments = [one.replace(fold=fold).astimezone(UTC) for one in local]
                moment = next((one for one in moments if one > now), moments[0])
                yield Start(moment, is_local=True, named_zone=zone)


_FIRST_DAY = date(2000, 1, 1)
_ZONE_OF_A_STAMP = re.compile(r"(?<=:\d\d)(?:\.\d+)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)\s*$", re.I)


class WhichDay(Refusal):
    def __init__(self, text: str, days: list[date]) -> None:
        self.days, shown, dates = days, quoted(text), one_of(map(format_day, days))
        super().__init__(
            tr("{text} could be {dates}; write the month as a word.", text=shown, dates=dates)
        )


def format_day(day: date) -> str:
    return written_date(day, "d MMMM y")


def read_day(text: str, today: date, zone: tzinfo = UTC) -> date:
    """Read today or a past day. If the year or month is left out, the latest that fits is meant.

    Raises `Refusal` for one that is unreadable, ambiguous or in the future. `zone` is only for a
    Discord timestamp.
    """
    check_length(text := text.strip(), LONGEST_TEXT)
    stamp = _discord_timestamp(text)
    days = [stamp.astimezone(zone).date()] if stamp else sorted(_possible_days(text, today))
    if not days:
        shown, examples = quoted(text), one_of([today - DAY, tr("yesterday")])
        raise Refusal(
            tr("{text} is not a date I can read; try {examples}.", text=shown, examples=examples)
        )
    days = [day for day in days if _FIRST_DAY <= day <= today] or days[:1]
    if len(days) > 1:
        raise WhichDay(text, days)
    written, first, last = map(format_day, (days[0], _FIRST_DAY, today))
    if days[0] > today:
        raise Refusal(
            tr("{date} is in the future; today is {today} for you.", date=written, today=last)
        )
    if days[0] < _FIRST_DAY:
        raise Refusal(
            tr("{date} is too early; dailies go back to {first}.", date=written, first=first)
        )
    return days[0]


def _possible_days(text: str, today: date) -> set[date]:
    found: set[date] = set()
    for group in wordings(_ZONE_OF_A_STAMP.sub("", text)):
        if any(re.fullmatch(r"month\d+", wording) for wording in group):
            break  # "Mar" is a month before it is Spanish for Tuesday.
        mistake = None
        for day in (day for wording in group for day in _without_time_of_day(wording)):
            try:
                found |= {reading[0] for reading in grammar.days(day, today, Looking.BACK)}
            except WrongWeekday as error:
                mistake = error
        if found:
            break
        if mistake:
            raise mistake
    return found


def _without_time_of_day(wording: str) -> list[str]:
    if re.search(r":|\b(?:at|[ap]m|h|oclock)\b", wording):
        return [clock.day for clock in grammar.clocks(wording) if not clock.is_bare]
    return [grammar.without_part_of_day(wording)[0]]

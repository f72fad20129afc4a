"""Reading when a race should start, as people say it."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from winery.engine.errors import Refusal
from winery.engine.text import normalise, quoted
from winery.words import one_of, tr

FURTHEST = timedelta(days=7)
_NIGHT_ENDS_AT = 4
"""“Tonight at” 12, or at any hour below this one, is after midnight."""
_UNITS = {"m": 1, "h": 60, "d": 1440, "w": 10080}
_SPAN = re.compile(
    r"(\d+(?:\.\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z])"
)
_CLOCK = re.compile(r"(?<![\d-])(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m?\.?)?(?![\w-])")
_WORDS = {
    "half an hour": "30 m",
    r"\ban?\b(?= [hmdw])": "1",
    "noon|midday": "12pm",
    "midnight": "12am",
    r"\b(?:in|at|on|this|next|and|from now|o'?clock)\b|,|@": " ",
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def read_start(text: str, now: datetime, zone: tzinfo) -> datetime:
    """Parse a moment within the coming week. A time of day is taken in `zone`."""
    typed = normalise(text).strip(" .!`\"'")
    for words, meaning in _WORDS.items():
        typed = re.sub(words, meaning, typed)
    if (spans := _SPAN.findall(typed)) and not _SPAN.sub("", typed).strip():
        minutes = sum(float(count) * _UNITS[unit[0]] for count, unit in spans)
        start = now + timedelta(minutes=min(minutes, 10**6))
    else:
        start = _read_day_and_time(text, typed, now.astimezone(zone)).astimezone(UTC)
    if start <= now:
        raise Refusal(tr("{text} has already passed.", text=quoted(text)))
    if start > now + FURTHEST:
        raise Refusal(
            tr("{text} is over a week away, which is as far as I plan.", text=quoted(text))
        )
    return start.replace(microsecond=0)


def _read_day_and_time(text: str, typed: str, now: datetime) -> datetime:
    examples = one_of(["“in 20 minutes”", "“friday 8pm”"])
    unreadable = Refusal(
        # Translators: {examples} are things to type, which are read only in English.
        tr("I cannot read {text} as a time; try {examples}.", text=quoted(text), examples=examples)
    )
    if len(clocks := _CLOCK.findall(typed)) != 1:
        raise unreadable
    (hours, minutes, half), day = clocks[0], _CLOCK.sub("", typed).strip()
    hour = int(hours)
    if day == "tonight" and not half and hour <= 12:
        half = "a" if hour % 12 < _NIGHT_ENDS_AT else "p"
    if hour > (12 if half else 23) or int(minutes or 0) > 59:
        raise unreadable
    if not half and 0 < hour < 12 and hours[0] != "0":
        raise Refusal(
            # Translators: "am" and "pm" are what the player must type, so keep them as they are.
            tr("{text} could be morning or evening; add am or pm.", text=quoted(text))
        )
    clock = time(hour % 12 + 12 * (half == "p") if half else hour, int(minutes or 0))
    week = [now.date() + timedelta(days) for days in range(8)]
    named = [
        one
        for one in week
        if (len(day) > 2 and _WEEKDAYS[one.weekday()].startswith(day)) or day == str(one)
    ]
    days: list[date] = {
        "": week,
        "today": week[:1],
        "tonight": week[: 2 if clock.hour < 6 else 1],
        "tomorrow": week[1:2],
    }.get(day, named)
    if not days:
        raise unreadable
    starts = [datetime.combine(one, clock, now.tzinfo) for one in days]
    return next((start for start in starts if start > now), starts[0])

"""Reading a past day as people write it, and spelling one out."""

import re
from datetime import UTC, date, tzinfo

from winery.engine.errors import Refusal
from winery.engine.text import check_length, quoted
from winery.play.calendar import grammar
from winery.play.calendar.days import DAY
from winery.play.calendar.grammar import Looking, WrongWeekday
from winery.play.calendar.spelling import LONGEST_TEXT
from winery.play.calendar.vocabulary import wordings
from winery.words import one_of, tr, written_date

FIRST_DAY = date(2000, 1, 1)
_ZONE_OF_A_STAMP = re.compile(r"(?<=:\d\d)(?:\.\d+)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)\s*$", re.I)


class WhichDay(Refusal):
    def __init__(self, text: str, days: list[date]) -> None:
        self.days = days
        super().__init__(
            tr(
                "{text} could be {dates}; write the month as a word.",
                text=quoted(text),
                dates=one_of(map(format_day, days)),
            )
        )


def format_day(day: date) -> str:
    return written_date(day, "d MMMM y")


def read_day(text: str, today: date, zone: tzinfo = UTC) -> date:
    """Today or a past day: the latest that fits, if the year or the month is left out.

    Raises `Refusal` for one that is unreadable, ambiguous or in the future. `zone` is only for a
    Discord timestamp.
    """
    check_length(text := text.strip(), LONGEST_TEXT)
    stamp = grammar.discord_timestamp(text)
    days = [stamp.astimezone(zone).date()] if stamp else sorted(_possible_days(text, today))
    if not days:
        raise Refusal(
            tr(
                "{text} is not a date I can read; try {examples}.",
                text=quoted(text),
                examples=one_of([today - DAY, tr("yesterday")]),
            )
        )
    days = [day for day in days if FIRST_DAY <= day <= today] or days[:1]
    if len(days) > 1:
        raise WhichDay(text, days)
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

"""Numbers, dates and lists as each language writes them. Babel is imported when first needed."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from winery.words.languages import ENGLISH, current_language
from winery.words.messages import Words, grouped, say


def number(value: float, decimals: int = 0) -> str:
    def make() -> str:
        if not decimals:
            return grouped(round(value))
        from babel.numbers import format_decimal

        return format_decimal(value, f"#,##0.{'0' * decimals}", locale=current_language())

    return Words(make)


def written_date(day: date, pattern: str) -> str:
    """`pattern` is how English writes it, as in `EEE d MMM y`. Others have the same parts."""

    def make() -> str:
        from babel.dates import format_datetime, format_skeleton

        moment = day if isinstance(day, datetime) else datetime.combine(day, datetime.min.time())
        language, parts = current_language(), "".join(filter(str.isalpha, pattern))
        if language == ENGLISH or len(set(parts)) == 1:
            return format_datetime(moment, pattern, locale=language)
        return format_skeleton(parts, moment, locale=language)

    return Words(make)


def zone_city(zone: str) -> str:
    """The city that an IANA zone is named after, such as `Wien` for Europe/Vienna in German."""

    def make() -> str:
        from babel.dates import get_timezone_location

        if (language := current_language()) == ENGLISH or "/" not in zone:
            return zone.rpartition("/")[2].replace("_", " ")
        return get_timezone_location(ZoneInfo(zone), language, return_city=True)

    return Words(make)


def all_of(things: Iterable[object]) -> str:
    """`a, b and c`."""
    return _list(list(things), "standard")


def one_of(things: Iterable[object]) -> str:
    """`a, b or c`."""
    return _list(list(things), "or")


def _list(things: list[object], style: Literal["standard", "or"]) -> str:
    def make() -> str:
        from babel.lists import format_list

        language = current_language()
        locale = "en_GB" if language == ENGLISH else language  # With no comma before "and".
        return format_list(list(map(say, things)), style, locale)

    return Words(make)

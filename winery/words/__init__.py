"""Translates what players read, and writes numbers, dates and lists as their language does.

docs/contributing.md says how to write and translate a sentence. Babel is imported inside functions,
since it would slow every command's start.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Literal, ParamSpec, Self, cast
from zoneinfo import ZoneInfo

ENGLISH = "en"
CATALOGUES = Path(__file__).parent / "catalogues"
"""A language is a file here, named by its code, such as `de.po` or `pt_BR.po`."""

_P = ParamSpec("_P")
_language = ContextVar("language", default=ENGLISH)
current_language = _language.get


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))


@cache
def language_for(locale: str | None) -> str:
    """Return the language to speak to someone with this locale, such as Discord's `es-419`."""
    code = (locale or "").replace("-", "_")
    return next((one for one in (code, code.partition("_")[0]) if one in languages()), ENGLISH)


def speak_in_this_task(language: str) -> None:
    """Set the language for the rest of this task, for code that cannot use `speaking`."""
    _language.set(language)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Make this the current language inside the block, and in any task that it starts."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def catalogue(language: str) -> NullTranslations:
    """Load a language's translations. A checkout compiles them here, so none is out of date."""
    if language == ENGLISH or language not in languages():
        return NullTranslations()
    source = CATALOGUES / f"{language}.po"
    if (compiled := source.with_suffix(".mo")).exists():
        return GNUTranslations(BytesIO(compiled.read_bytes()))
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    write_mo(written := BytesIO(), read_po(BytesIO(source.read_bytes())))
    return GNUTranslations(BytesIO(written.getvalue()))


class Words(str):
    """Text in the language that was current when it was made. `say` remakes it in another."""

    again: Callable[[], str]
    language: str

    def __new__(cls, make: Callable[[], str]) -> Self:
        words = super().__new__(cls, make())
        words.again, words.language = make, current_language()
        return words

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (self[:],)


def say(text: object) -> str:
    """Return text that was made earlier, such as a constant, in the current language."""
    if isinstance(text, Words):
        return text if text.language == current_language() else Words(text.again)
    return str(text)


def in_english(text: object) -> str:
    with speaking(ENGLISH):
        return say(text)[:]


def tr(message: str, /, **fields: object) -> str:
    """Translate a whole sentence or label, and fill in its named `{fields}`.

    With a field called `count`, a translation has plural forms though the English has only one.
    """
    if "count" in fields:
        count = cast(int, fields.pop("count"))
        return tr_count(message, message, count, **fields)
    return Words(lambda: _filled(catalogue(current_language()).gettext(message), fields))


def tr_in(context: str, message: str, /, **fields: object) -> str:
    """Translate English that means different things in different places, as `tr` does."""
    return Words(lambda: _filled(catalogue(current_language()).pgettext(context, message), fields))


def tr_count(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Translate a message whose form depends on its field `{count}`, as `tr` does."""

    def make() -> str:
        template = catalogue(current_language()).ngettext(singular, plural, count)
        return _filled(template, fields | {"count": _grouped(count)})

    return Words(make)


def sentences(*whole: str) -> str:
    """Join whole sentences with spaces."""
    return Words(lambda: " ".join(map(say, whole)))


def _grouped(value: int) -> str:
    """Write a whole number, with the language's separator between its thousands."""
    if -1000 < value < 1000:
        return str(value)
    from babel.numbers import format_decimal

    return format_decimal(value, locale=current_language())


def _filled(template: str, fields: dict[str, object]) -> str:
    if not fields:
        return template
    return template.format_map({k: say(v) if type(v) is Words else v for k, v in fields.items()})


def _as_words(write: Callable[_P, str]) -> Callable[_P, str]:
    """Make a function return `Words`, so that `say` can call it again in another language."""
    return lambda *args, **named: Words(lambda: write(*args, **named))


@_as_words
def number(value: float, decimals: int = 0) -> str:
    if not decimals:
        return _grouped(round(value))
    from babel.numbers import format_decimal

    return format_decimal(value, f"#,##0.{'0' * decimals}", locale=current_language())


@_as_words
def written_date(day: date, pattern: str) -> str:
    """Write a date with the parts of an English `pattern`, such as `EEE d MMM y`."""
    from babel import Locale
    from babel.dates import format_datetime, match_skeleton

    moment = day if isinstance(day, datetime) else datetime.combine(day, datetime.min.time())
    language, parts = current_language(), "".join(filter(str.isalpha, pattern))
    if language == ENGLISH or len(set(parts)) == 1:
        return format_datetime(moment, pattern, locale=language)
    known = Locale.parse(language).datetime_skeletons
    # Babel's closest pattern has a short weekday, whichever was asked for.
    own = re.sub("E+", "E" * parts.count("E"), known[match_skeleton(parts, known)].pattern)
    return format_datetime(moment, own, locale=language)


@_as_words
def zone_city(zone: str) -> str:
    """Return the city that an IANA zone is named after: `Wien` for Europe/Vienna in German."""
    from babel.dates import get_timezone_location

    if (language := current_language()) == ENGLISH or "/" not in zone:
        return zone.rpartition("/")[2].replace("_", " ")
    return get_timezone_location(ZoneInfo(zone), language, return_city=True)


def all_of(things: Iterable[object]) -> str:
    """Join things as in `a, b and c`."""
    return _list(list(things), "standard")


def one_of(things: Iterable[object]) -> str:
    """Join things as in `a, b or c`."""
    return _list(list(things), "or")


@_as_words
def _list(things: list[object], style: Literal["standard", "or"]) -> str:
    from babel.lists import format_list

    language = current_language()
    locale = "en_GB" if language == ENGLISH else language  # With no comma before "and".
    return format_list(list(map(say, things)), style, locale)

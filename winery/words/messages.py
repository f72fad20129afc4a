"""Marking a message for translation, and putting it into words."""

from collections.abc import Callable
from typing import Self

from winery.words.languages import ENGLISH, catalogue, current_language, speaking


class Words(str):
    """Text in the language that was being spoken when it was made, which `say` can make again."""

    again: Callable[[], str]
    language: str

    def __new__(cls, make: Callable[[], str]) -> Self:
        words = super().__new__(cls, make())
        words.again, words.language = make, current_language()
        return words

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (self[:],)


def say(text: object) -> str:
    """Put a constant or a refusal, which was made earlier, into the language now being spoken."""
    if isinstance(text, Words):
        return text if text.language == current_language() else Words(text.again)
    return str(text)


def in_english(text: object) -> str:
    with speaking(ENGLISH):
        return say(text)[:]


def tr(message: str, /, **fields: object) -> str:
    """Translate a whole sentence or label, and fill in its named `{fields}`."""
    return Words(lambda: _filled(catalogue(current_language()).gettext(message), fields))


def tr_in(context: str, message: str, /, **fields: object) -> str:
    """As `tr`, for English that means different things in different places."""
    return Words(lambda: _filled(catalogue(current_language()).pgettext(context, message), fields))


def tr_count(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """As `tr`, for a message whose form depends on its field `{count}`."""

    def make() -> str:
        template = catalogue(current_language()).ngettext(singular, plural, count)
        return _filled(template, fields | {"count": grouped(count)})

    return Words(make)


def sentences(*whole: str) -> str:
    """Whole sentences, one after another."""
    return Words(lambda: " ".join(map(say, whole)))


def grouped(value: int) -> str:
    """A whole number, with the language's mark between its thousands."""
    if -1000 < value < 1000:
        return str(value)
    from babel.numbers import format_decimal

    return format_decimal(value, locale=current_language())


def _filled(template: str, fields: dict[str, object]) -> str:
    if not fields:
        return template
    return template.format_map({k: say(v) if type(v) is Words else v for k, v in fields.items()})

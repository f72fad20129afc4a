"""Which languages there are, their catalogues, and which one is being spoken."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
CATALOGUES = Path(__file__).parent / "catalogues"
"""A language is a file here, named by its code, such as `de.po` or `pt_BR.po`."""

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
    compiled = source.with_suffix(".mo")
    return GNUTranslations(
        BytesIO(compiled.read_bytes() if compiled.exists() else _compile(source))
    )


def _compile(source: Path) -> bytes:
    from babel.messages.mofile import write_mo  # Babel would slow every command's start.
    from babel.messages.pofile import read_po

    write_mo(compiled := BytesIO(), read_po(BytesIO(source.read_bytes())))
    return compiled.getvalue()

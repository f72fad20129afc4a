"""Picking a language. Each is named in itself, so that anyone can find their own."""

from babel import Locale
from discord import SelectOption

from winery.words.languages import languages


def language_name(language: str) -> str:
    name = Locale.parse(language).get_display_name() or language
    return name[0].upper() + name[1:]


def language_options(chosen: str | None) -> list[SelectOption]:
    return [
        SelectOption(label=language_name(one), value=one, default=one == chosen)
        for one in languages()
    ]

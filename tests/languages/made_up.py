"""A made-up language, whose every message is marked and a third longer."""

import re

from scripts.catalogues import new_catalogue, source_messages, write_catalogue
from tests.shown import walk
from winery.engine import vocabulary
from winery.engine.rules import GAMES
from winery.words import catalogue, language_for, languages

CODE = "ru"
"""Babel then writes its dates and lists in Cyrillic, which is not mistaken for English."""
_DISCORD_LIMITS = (45, 100, 4000)
_MARKED = re.compile(r"⟦[^⟦⟧]*⟧")
_NOT_WORDS = re.compile(
    r"(?s:```.*?```)|`[^`]*`|<[^>]*>|\S>\w+|\bWinery\b|"
    + "|".join(re.escape(rules.name) for rules in GAMES.values())
)


def marked(text):
    """It stays within any of Discord's limits that the English is within."""
    limit = next(limit for limit in _DISCORD_LIMITS if len(text) + 2 <= limit or len(text) == limit)
    return f"⟦{text}{'~' * min(len(text) // 3 - 2, limit - len(text) - 2)}⟧"


def unmarked(text):
    return re.sub("⟦|~*⟧", "", text)


def forget_catalogues():
    own = languages, language_for, catalogue
    for cached in (*own, vocabulary._translations):
        cached.cache_clear()


def write_into(folder):
    catalogue = new_catalogue(CODE)
    catalogue.update(source_messages())
    for message in filter(lambda message: message.id, catalogue):
        if message.pluralizable:
            message.string = tuple(marked(message.id[n > 0]) for n in range(catalogue.num_plurals))
        else:
            message.string = marked(message.id)
    write_catalogue(catalogue, folder / f"{CODE}.po")


def english_in(components, names):
    """The words of a message or form that are outside every mark, and are not names or cards."""
    keys = ("content", "label", "placeholder", "description", "title")
    parts = list(walk(components))
    parts += [one for part in parts for one in (*part.get("options", ()), *part.get("items", ()))]
    for text in (part[key] for part in parts for key in keys if part.get(key)):
        rest = _NOT_WORDS.sub("", text)
        while _MARKED.search(rest):
            rest = _MARKED.sub("", rest)
        if words := set(re.findall(r"[A-Za-z]{3,}", rest)) - names:
            yield f"{sorted(words)} in {text!r}"

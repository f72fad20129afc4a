"""Putting a typed day or time, in any of the bot's languages, into the terms of `grammar.py`."""

import json
import re
import tomllib
from collections.abc import Iterator
from itertools import product
from math import prod
from pathlib import Path

from winery.engine.text import normalise, without_accents
from winery.words import ENGLISH, current_language

LONGEST_TEXT = 120
"""The most characters in a typed day, time or zone."""


def unaccented(text: str) -> str:
    return " ".join(without_accents(normalise(text).casefold()).split())


def plain_name(text: str) -> str:
    """Drop case, accents and punctuation, so that `St. John's` is `st johns`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(text))))


NAMES = Path(__file__).parent / "names"
_EVERYDAY = tomllib.loads((NAMES / "everyday.toml").read_text("utf-8"))
_LONGEST_PHRASE = 5
_MOST_WORDS, _MOST_TERMS, _MOST_WORDINGS = 24, 12, 8
_NUMBERED_WEEKDAY = re.compile(r"(?<=\b[2-6])(?:ª|a(?=[ -]feira))(?:[ -]?feira)?")
"""As in Portuguese "6ª feira". It is read before accents are dropped, which turns ª into a."""
_TIDYING = {
    # In "the 25 at 8pm", the first number is a day of the month.
    r"\b(the|am|den|el|le) (\d\d?)\.?,?(?= (?:at|um|a) )": r"\1 \2th",
    r"(?<=\d)[º°]": "th",
    r"^(\d{4})(\d\d)(\d\d)$": r"\1-\2-\3",
    r"(?<!\S)\.(?=\d)": "0.",
    r"(?<=\d)t(?=\d\d:)": " ",
    r"(?<=\d),(?=(?:5|25|75) ?[hstdj])": ".",  # A decimal comma, as in 1,5 Stunden.
    r"(?<=\d) ?([/:]) ?(?=\d)": r"\1",
    r"(?<=\d) - (?=\d+ - )|(?<=- \d) - |(?<=- \d\d) - ": "-",
    r"(?<=[a-z])[-/]|(?<=\d)[-/](?=[a-z])|(?<=[a-z]) - ": " ",
    r"(?<=\d)a\b(?!\.? ?m\b)": "am",
    r"\b([a-z]+tag|mittwoch)(?=abend|morgen|nachmittag|vormittag|nacht)": r"\1 ",
}
_WORD = re.compile(r"[0-9]+(?:[-:./][0-9]+)*|[^\W\d_]+|[^\s.,!?¿¡'’‘`\"“”„«»()*]")
_REWORDING = {
    r"(weekday\d|yesterday) tomorrow": r"\1 morning",  # As in "Freitag morgen".
    r"^(weekday\d|week|month|year) (next|last)\b(?! week\b)": r"\2 \1",
    r"^before (.*?)(?: ago)?$": r"\1 ago",
    r"^(?:in )?(.*) later\b": r"in \1",
    r"\ba (?=(?:minute|h|hour|day|week|fortnight|month|year)\b)": "1 ",
    r"\b([234])0 (?:and )?([1-9])(?= minute)": r"\1\2",
    r"(?<!\S)day (\d\d?)(?= month\d| at |$)": r"\1 th",  # As in "dia 24".
    r"\bth th\b": "th",
}


def wordings(text: str) -> Iterator[list[str]]:
    """Yield the text's wordings in the player's language, and then those in all the others.

    A language gives nothing unless it knows every word.
    """
    typed = unaccented(_NUMBERED_WEEKDAY.sub(" feira", text.replace("º", "°")))
    for pattern, tidy in _TIDYING.items():
        typed = re.sub(pattern, tidy, typed)
    if len(words := _WORD.findall(typed)) > _MOST_WORDS:
        return
    own = current_language() if current_language() in _VOCABULARIES else ENGLISH
    yield _wordings_in(own, words)
    others = (language for language in _VOCABULARIES if language != own)
    yield list(dict.fromkeys(one for other in others for one in _wordings_in(other, words)))


def everyday_names(table: str) -> dict[str, list[str]]:
    """Return, for each name in one table of `everyday.toml`, the keys that it is listed under."""
    meanings: dict[str, list[str]] = {}
    for key, names in _EVERYDAY.get(table, {}).items():
        for count, name in enumerate(names.split(", "), 1):
            phrase = plain_name(name.replace("'", " ")) or name
            meanings.setdefault(phrase, []).append(str(count) if key == "counts" else key)
    return meanings


def _wordings_in(language: str, words: list[str]) -> list[str]:
    known, choices = _VOCABULARIES[language], []
    has_digits = any(word[0].isdecimal() for word in words)
    while words:
        for length in range(_LONGEST_PHRASE, 0, -1):
            if meanings := known.get(" ".join(words[:length])):
                break
        if not meanings and words[0][0] not in "0123456789":
            return []
        # Beside a day's digits, "sept" and "dez" are months, not French seven and Portuguese ten.
        months = [one for one in meanings or () if re.fullmatch(r"month\d+", one)]
        if months and has_digits:
            meanings = [one for one in meanings or () if not one.isdecimal()]
        choices.append(meanings or words[:1])
        words = words[length:]
    if sum(map(any, choices)) > _MOST_TERMS or prod(map(len, choices)) > _MOST_WORDINGS:
        return []
    return [_reworded(terms) for terms in product(*choices)]


def _reworded(terms: tuple[str, ...]) -> str:
    wording = " ".join(filter(None, terms))
    for pattern, simpler in _REWORDING.items():
        wording = re.sub(pattern, simpler, wording, count=1)
    return wording


def _vocabularies() -> dict[str, dict[str, list[str]]]:
    from_babel = json.loads((NAMES / "dates.json").read_bytes())
    vocabularies: dict[str, dict[str, list[str]]] = {}
    for language in from_babel:
        known = vocabularies[language] = {}
        for source in dict.fromkeys([language, ENGLISH]):
            meanings = everyday_names(source)
            for meaning, names in from_babel[source].items():
                for name in names:
                    if "h" not in meanings.get(name, ()):  # "Heures" is also for a time of day.
                        meanings.setdefault(name, []).append(meaning)
            for name, found in meanings.items():
                known[name] = list(dict.fromkeys(known.get(name, []) + found))
        for name, found in list(known.items()):
            if len(name) > 4 and found[0].startswith("weekday"):  # Fridays, freitags, vendredis.
                known.setdefault(f"{name}s", [f"every {found[0]}"])
    return vocabularies


_VOCABULARIES = _vocabularies()

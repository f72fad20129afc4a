"""One spelling for words that people type with or without accents and capitals."""

import re

from winery.engine.text import normalise, without_accents

LONGEST_TEXT = 120
"""The most characters in a typed day, time or zone."""


def unaccented(text: str) -> str:
    return " ".join(without_accents(normalise(text).casefold()).split())


def plain_name(text: str) -> str:
    """With no punctuation either, so that `St. John's` is `st johns`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(text))))

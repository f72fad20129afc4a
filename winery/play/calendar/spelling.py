"""One spelling for words that people type with or without accents and capitals."""

import re
import unicodedata

from winery.engine.text import normalise


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", normalise(text).casefold())
    return " ".join("".join(one for one in letters if not unicodedata.combining(one)).split())


def plain_name(text: str) -> str:
    """With no punctuation either, so that `St. John's` is `st johns`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(text))))

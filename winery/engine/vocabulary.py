"""The words that the bot shows for places. In any language, they can be typed or pasted back."""

import re
from functools import cache

from winery.engine.text import without_accents
from winery.words import in_english, say, speaking, tr_in
from winery.words.languages import languages

# Translators: Each "place" and "board label" is ONE word, which players can also type. No word may
# stand for two different things, in any language. This one is the foundations, as in "8♦ → home".
HOME = tr_in("place", "home")
CELL = tr_in("place", "cell")
PILE = tr_in("place", "pile")
# Translators: An empty pile, as in "K♠ → empty" and "Pile 3: empty".
EMPTY = tr_in("place", "empty")
WASTE = tr_in("place", "waste")
# Translators: To turn a card of the stock.
DRAW = tr_in("place", "draw")
# Translators: As in "Base: none".
NONE = tr_in("place", "none")
HOME_LABEL = tr_in("board label", "Home")
FOUNDATIONS_LABEL = tr_in("board label", "Foundations")
CELL_LABEL = tr_in("board label", "Cell")
PILE_LABEL = tr_in("board label", "Pile")
# Translators: The rank that every foundation starts with.
BASE_LABEL = tr_in("board label", "Base")
STOCK_LABEL = tr_in("board label", "Stock")
WASTE_LABEL = tr_in("board label", "Waste")

WORDS = (
    *(HOME, CELL, PILE, EMPTY, WASTE, DRAW, NONE),
    *(HOME_LABEL, FOUNDATIONS_LABEL, CELL_LABEL, PILE_LABEL, BASE_LABEL, STOCK_LABEL, WASTE_LABEL),
)
_IN_ENGLISH = {in_english(word).lower() for word in WORDS} | {"freecells"}
_WORD = re.compile(r"[^\W\d]{3,}")


def with_english_words(text: str) -> str:
    """Return lower-case text with each of `WORDS` in English. Accents may have been left out."""

    def english(found: re.Match[str]) -> str:
        word = found[0]
        return word if word in _IN_ENGLISH else _translations().get(without_accents(word), word)

    return _WORD.sub(english, text)


def with_spoken_words(text: str) -> str:
    """The reverse of `with_english_words`, into the language that is being spoken."""
    spoken = {in_english(word).lower(): say(word).lower() for word in reversed(WORDS)}
    return _WORD.sub(lambda found: spoken.get(found[0], found[0]), text)


@cache
def _translations() -> dict[str, str]:
    found = {}
    for language in languages():
        with speaking(language):
            for word in reversed(WORDS):
                found[without_accents(say(word).lower())] = in_english(word).lower()
    return found

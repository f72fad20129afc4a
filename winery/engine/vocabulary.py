"""The words for places and cards, which players can type or paste back in any language."""

import re
from functools import cache

from winery.engine.cards import RANK_LETTERS
from winery.engine.text import without_accents
from winery.words import in_english, languages, say, speaking, tr_in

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


_RANK_WORDS = (
    "ace as ás ass",
    "two deuce zwei dos deux dois",
    "three drei tres três trois",
    "four vier cuatro quatre quatro",
    "five fünf funf fuenf cinco cinq",
    "six sechs seis",
    "seven sieben siete sept sete",
    "eight acht ocho huit oito",
    "nine neun nueve neuf nove",
    "10 ten zehn diez dix dez",
    "jack knave bube jota sota valet valete",
    "queen dame reina dama reine rainha",
    "king könig konig koenig rey roi rei",
)
_SUIT_WORDS = {
    "c": "club clubs kreuz trébol trebol tréboles treboles trèfle trefle trèfles trefles paus",
    "d": "diamond diamonds karo diamante diamantes carreau carreaux ouros",
    "h": "heart hearts herz corazón corazon corazones cœur coeur cœurs coeurs copas",
    "s": "spade spades pik pica picas pique piques espadas",
}
_RANKS = {
    word: letter
    for letter, words in zip(RANK_LETTERS[1:].lower(), _RANK_WORDS, strict=True)
    for word in (letter, *words.split())
}
_SUITS = {word: letter for letter, words in _SUIT_WORDS.items() for word in words.split()}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_CARD = re.compile(
    rf"\b(?:(?:the|der|die|das|den|el|le|la|o) |l['’ ])?(?:"
    rf"(?P<rank>{_RANK})(?:[ _-]of[ _-]| (?P<de>de) | ?)(?P<suit>{_SUIT})"
    rf"|(?P<first_suit>{_SUIT})[ -]?(?P<last_rank>{_RANK})"
    r")\b(?(de)(?P<to> a(?= +\w))?)"
)


def with_english_words(text: str) -> str:
    """Return lower-case text with each of `WORDS` in English. Accents may have been left out."""

    def english(found: re.Match[str]) -> str:
        word = found[0]
        return word if word in _IN_ENGLISH else _translations().get(without_accents(word), word)

    return _WORD.sub(english, text)


def with_spoken_words(text: str) -> str:
    """Return English text with each of `WORDS` in the current language."""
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


def with_card_codes(text: str) -> str:
    """Write each card of a normalised text as its code, so that `ace of spades` becomes `as`.

    In `as de picas a 3`, the `a` means "to" and not cell a, so it becomes an arrow.
    """

    def code(found: re.Match[str]) -> str:
        rank, suit = found["rank"] or found["last_rank"], found["suit"] or found["first_suit"]
        return _RANKS[rank].replace("t", "10") + _SUITS[suit] + (" >" if found["to"] else "")

    return _CARD.sub(code, text)

"""Decodes and cleans up what people type or save, and quotes it back to them."""

import re
import unicodedata

from winery.engine.cards import CARDS, Card
from winery.engine.errors import Refusal
from winery.words import number, tr, tr_count

_SUIT_SYMBOLS = {
    "c": "♣|♧|:clubs:",
    "d": "♦|♢|:diamonds:",
    "h": "♥|♡|❤|:hearts?:",
    "s": "♠|♤|:spades:",
}
_RANK, _SYMBOL = "(?:10|[2-9atjqk])", f"(?:{'|'.join(_SUIT_SYMBOLS.values())})"
_SYMBOL_CARD = re.compile(
    rf"(?<!\d)({_RANK})({_SYMBOL})"
    rf"|(?<![-\d])({_RANK}) ({_SYMBOL})(?!{_RANK}\b)"
    rf"|(?P<suit>{_SYMBOL})(?: (?!{_RANK}{_SYMBOL}))?(?P<rank>{_RANK})(?![a-z\d])"
)
_DASHES = re.compile("[‐‑‒–—―−⸺⸻➖]")
_LOOK_ALIKES = str.maketrans(
    "АаВвСсԀԁЕеНнҺһЈјКкМмОоРрԚԛЅѕТтԜԝХхУуІі" + "ΑαΒβΕΗηΙιΚκΜΝΟοΡρΤτΧϜϝͿϳ" + "ー一",
    "AaBbCcDdEeHhHhJjKkMmOoPpQqSsTtWwXxYyIi" + "AaBbEHhIiKkMNOoPpTtXFfJj" + "--",
)
"""Cyrillic, Greek and Japanese look-alikes. A small letter goes by the look of its capital."""
_INVISIBLE = "\0\ufe0e\ufe0f"
_LETTER_AND_ACCENTS = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,30}")
"""Accents are joined in short pieces, since sorting a long run of them takes quadratic time."""


def check_length(text: str, limit: int, refusal: type[Refusal] = Refusal) -> None:
    if len(text) > limit:
        raise refusal(
            tr_count(
                "That line has {count} character, and the limit is {limit}.",
                "That line has {count} characters, and the limit is {limit}.",
                len(text),
                limit=number(limit),
            )
        )


def decode(data: bytes) -> str:
    """Decode a saved file, and drop invisible characters."""
    return visible(decode_exactly(data))


def decode_exactly(data: bytes) -> str:
    """Decode a file saved as UTF-8, as UTF-16 with a byte order mark, or as Windows-1252."""
    from bs4 import UnicodeDammit  # Imported here because it would slow every command's start.

    if not data:  # The library would log that it cannot be decoded.
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return text.removeprefix("ÿþ")  # PowerShell's empty file is a byte order mark alone.


def visible(text: str) -> str:
    """Return the text without the invisible characters that editors and chat apps add."""
    hidden = [c for c in set(text) if c in _INVISIBLE or unicodedata.category(c) in ("Cf", "Cs")]
    return text.translate(dict.fromkeys(map(ord, hidden)))


def _plain_forms(text: str) -> str:
    """Apply NFKC to the visible text, except to a character that would grow to more than three."""
    forms = {ord(c): form for c in set(text) if len(form := unicodedata.normalize("NFKC", c)) <= 3}
    text = visible(text.translate(forms))
    return _LETTER_AND_ACCENTS.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def without_accents(text: str) -> str:
    parts = "".join([unicodedata.normalize("NFD", char) for char in text])
    return "".join([char for char in parts if not unicodedata.combining(char)])


def normalise(text: str) -> str:
    """Convert text to lower case, ASCII digits and dashes, suit letters and `\\n` line ends."""
    text = "\n".join(text.lower().splitlines())
    if not text.isascii():
        text = _DASHES.sub("-", _plain_forms(text).lower())
    if not has_suit_symbol(text):
        return text
    text = _SYMBOL_CARD.sub(r"\1\2\3\4\g<rank>\g<suit> ", text)
    for letter, symbols in _SUIT_SYMBOLS.items():
        text = re.sub(symbols, letter, text)
    return text


def with_latin_letters(text: str) -> str:
    """Replace full-width forms, and the letters of any word that only looks as if it is Latin."""

    def latin(word: re.Match[str]) -> str:
        replaced = word[0].translate(_LOOK_ALIKES)
        return replaced if replaced.isascii() else word[0]

    text = text.replace("ϲ", "c").replace("Ϲ", "C")  # NFKC would turn these into ς and Σ.
    text = _plain_forms(text)
    return text if text.isascii() else re.sub(r"\w+", latin, text)


def has_suit_symbol(text: str) -> bool:
    return bool(re.search(_SYMBOL, text))


def read_card(word: str) -> Card | None:
    """Return the card that a normalised word names, or None if it does not name one."""
    return CARDS.get(word.upper().replace("10", "T"))


def quoted(text: str, limit: int = 24) -> str:
    """Put a user's input in quotation marks, on one line and cut to `limit` characters."""
    text = "".join(char if char.isprintable() else "�" for char in " ".join(text.split()))
    return tr("“{text}”", text=text if len(text) <= limit else text[:limit] + "…")

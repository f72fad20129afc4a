"""Reading text as people type and save it, and the small pieces of our own sentences."""

import json
import re
import unicodedata
from collections.abc import Iterable

from winery.engine.cards import CARDS, Card

_SUIT_SIGNS = {
    "c": "♣|♧|:clubs:",
    "d": "♦|♢|:diamonds:",
    "h": "♥|♡|❤|:hearts?:",
    "s": "♠|♤|:spades:",
}
_SUITS = {letter: re.compile(signs) for letter, signs in _SUIT_SIGNS.items()}
_SIGNED_CARD = re.compile(f"((?<![-\\d])(?:10|[2-9atjqk])) ?({'|'.join(_SUIT_SIGNS.values())})")
_DASHES = re.compile("[‐‑‒–—−]")
_UNSEEN = "\0\ufe0e\ufe0f"


def decode(data: bytes) -> str:
    """The visible text of a file in UTF-8, UTF-16 or Windows-1252."""
    from bs4 import UnicodeDammit  # Late, so that commands which read no file start quickly.

    encodings = [json.detect_encoding(data), "cp1252"]
    return visible((data and UnicodeDammit(data, user_encodings=encodings).unicode_markup) or "")


def visible(text: str) -> str:
    """The text without the invisible marks that editors and chat apps add."""
    return "".join(
        char
        for char in text
        if char not in _UNSEEN and unicodedata.category(char) not in ("Cf", "Cs")
    )


def normalise(text: str) -> str:
    """Lower case, plain digits and dashes, suits as letters, and lines that end in `\\n`."""
    text = "\n".join(text.lower().splitlines())
    if not text.isascii():
        text = _DASHES.sub("-", visible(unicodedata.normalize("NFKC", text)).lower())
    text = _SIGNED_CARD.sub(r"\1\2 ", text)
    for letter, signs in _SUITS.items():
        text = signs.sub(letter, text)
    return text


def read_card(word: str) -> Card | None:
    """The card that a normalised word names, if it names one."""
    return CARDS.get(word.upper().replace("10", "T"))


def quoted(text: str, limit: int = 24) -> str:
    """Someone's input, on one line and short enough to sit in a sentence."""
    text = "".join(char if char.isprintable() else "�" for char in " ".join(text.split()))
    return f"“{text if len(text) <= limit else text[:limit] + '…'}”"


def listed(things: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = map(str, things)
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    """`1 move`, `2 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""Fitting buttons on a phone. Discord fixes no button width, and wraps a row that is too wide."""

from collections.abc import Sequence
from functools import cache, lru_cache

from winery.engine.cards import Card

ROW_WIDTH = 272
"""What a 360 px screen leaves for a message. All widths here are in its pixels."""
MOST_IN_A_ROW = 4
MOST_FACES_IN_A_ROW = 5
"""A button with an emoji and no label is 44 wide."""
_PADDING, _GAP = 24, 8
_HAIR_SPACE, _WORD_JOINER = "\u200a", "\u2060"
FILLERS = _HAIR_SPACE + _WORD_JOINER
"""The invisible characters that widen a label."""
_HAIR_SPACES = {"10": 0, "J": 9, "Q": 4, "A": 5, "K": 5, "–": 16}
"""How many make a rank as wide as a ten. Any other digit takes six."""
_WIDTHS = {"ijl .,:'!": 4, "ftr()I/": 5.5, "csz": 7, "mwMW": 13, "ABCDGHNOQRU": 10.8, "→♣♦♥♠": 14}
_LETTERS = {letter: width for letters, width in _WIDTHS.items() for letter in letters}
_AS_TEXT = "\ufe0e"
_SUITS = str.maketrans({suit: suit + _AS_TEXT for suit in "♣♦♥♠"})


def without_emoji_suits(label: str) -> str:
    """Android otherwise draws suits as emoji, which are wider, and dark on a dark button."""
    return label.translate(_SUITS)


@cache
def as_wide_as_any_card(card: Card | None) -> str:
    """The card's name, centred. The joiners keep the spaces from being trimmed."""
    count = _HAIR_SPACES.get(card.rank_label if card else "–", 6)
    left, right = _HAIR_SPACE * (count // 2), _HAIR_SPACE * (count - count // 2)
    return f"{_WORD_JOINER}{left}{card or '–'}{right}{_WORD_JOINER}"


@lru_cache(maxsize=1000)
def width(label: str) -> float:
    """The width of a button with this label, slightly overestimated."""
    return _PADDING + sum(_LETTERS.get(char, 8.8) for char in label if char != _AS_TEXT)


def count_that_fit(labels: Sequence[str]) -> int:
    """How many of these buttons, from the first, go in one row."""
    count = min(len(labels), MOST_IN_A_ROW)
    while count > 1 and sum(map(width, labels[:count])) + _GAP * (count - 1) > ROW_WIDTH:
        count -= 1
    return count

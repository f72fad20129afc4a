"""Fitting buttons on a phone. Discord fixes no button width, and wraps a row that is too wide."""

from collections.abc import Sequence
from functools import lru_cache

ROW_WIDTH = 272
"""What a 360 px screen leaves for a message. All widths here are in its pixels."""
MOST_IN_A_ROW = 4
_PADDING, _GAP = 24, 8
_WIDTHS = {"ijl .,:'!": 4, "ftr()I/": 5.5, "csz": 7, "mwMW": 13, "ABCDGHNOQRU": 10.8, "→♣♦♥♠": 14}
_LETTERS = {letter: width for letters, width in _WIDTHS.items() for letter in letters}
_AS_TEXT = "\ufe0e"
_SUITS = str.maketrans({suit: suit + _AS_TEXT for suit in "♣♦♥♠"})


def without_emoji_suits(label: str) -> str:
    """Android otherwise draws suits as emoji, which are wider, and dark on a dark button."""
    return label.translate(_SUITS)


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

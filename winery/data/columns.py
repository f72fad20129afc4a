"""Kinds of column, and how moments, moves, cards and records are stored in them.

Moves and cards are most of a database, so each is packed as one character. A move such as `8D>10`,
with the space or `+` after it, takes two bytes, and a dealt card takes one. Everything else is left
as it is, so text that was never packed reads the same.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import product
from typing import Any

import sqlalchemy as sa

_Type = sa.types.TypeEngine[Any] | type[sa.types.TypeEngine[Any]]


def key(name: str, kind: _Type = sa.BigInteger) -> sa.Column[Any]:
    """Return a column of the primary key, which by default holds an id."""
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: _Type, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def optional(name: str, kind: _Type) -> sa.Column[Any]:
    return sa.Column(name, kind)


def flag(name: str, *, default: bool = False) -> sa.Column[bool]:
    value = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean, nullable=False, server_default=value)


def counts(*names: str) -> list[sa.Column[int]]:
    return [required(name, sa.Integer) for name in names]


class Packing:
    """Swaps words for characters that the text cannot otherwise hold."""

    def __init__(self, words: list[str], characters: Iterable[int], splitter: str) -> None:
        swaps = dict(zip(characters, words, strict=False))
        self._characters = {word: chr(number) for number, word in swaps.items()}
        self._words = [swaps.get(number, chr(number)) for number in range(max(swaps) + 1)]
        self._split = re.compile(splitter, re.DOTALL).findall

    def pack(self, text: str) -> str:
        parts = self._split(text)
        return "".join(map(self._characters.get, parts, parts))

    def unpack(self, text: str) -> str:
        return text.translate(self._words)


# Stored text depends on the order of these words, so new ones can only be added at the end.
_CARDS = [rank + suit for rank, suit in product("A23456789TJQK", "CDHS")]
_PLACES = ["f", *map(str, range(1, 13)), *"abcd"]
_MOVES = ["draw", *(f"{card}>{place}" for card, place in product(_CARDS, _PLACES))]

MOVE_TEXT = Packing(
    [move + joint for move, joint in product(_MOVES, " +")],
    range(0x100, 0x800),
    r"[\w>]+[ +]?|[^\w>]+",
)
"""For ASCII text, as a move log and the output of `json.dumps` are."""

BOARD_TEXT = Packing(
    [*(f" {card}" for card in _CARDS), "Foundations: H-0 C-0 D-0 S-0\n", "Freecells:"],
    [*b"!\"#$%&'()*+,./;=@[\\]^_`{|}~", *range(1, 9), 11, 12, *range(14, 26), *range(27, 32)],
    r"Foundations: H-0 C-0 D-0 S-0\n|Freecells:| \w[CDHS]|.",
)
"""For the output of `write_board`."""


class Instant(sa.TypeDecorator[datetime]):
    """A moment as milliseconds since 1970 UTC, so that no database or host time zone touches it."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else round(value.timestamp() * 1000)

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value / 1000, UTC)


class Packed(sa.TypeDecorator[str]):
    """Text that is mostly moves or cards."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, packing: Packing = MOVE_TEXT) -> None:
        super().__init__()
        self.packing = packing

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and self.packing.pack(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and self.packing.unpack(value)


class Record(sa.TypeDecorator[Any]):
    """A dataclass from `records` as packed JSON. A field added later needs a default."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, kind: type) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        if value is None:
            return None
        return MOVE_TEXT.pack(json.dumps(asdict(value), separators=(",", ":")))

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else self.kind(**json.loads(MOVE_TEXT.unpack(value)))

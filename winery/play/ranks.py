"""Ranks that ties share: 1, 2, 2, 4."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_One = TypeVar("_One")


def ranked(
    everyone: Iterable[_One], key: Callable[[_One], tuple[int, ...]]
) -> list[tuple[int, _One]]:
    """Return each with their rank, the lowest `key` first. Those who tie keep their order."""
    ranks: dict[tuple[int, ...], int] = {}
    ordered = enumerate(sorted(everyone, key=key), 1)
    return [(ranks.setdefault(key(one), place), one) for place, one in ordered]

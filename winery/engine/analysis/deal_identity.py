"""Recognises that two boards hold the same deal, even if one has been altered to hide that.

It compares pairs of cards: which card lies on which. Reordering the piles changes no pair, and a
move, a swap, or cutting or shifting a pile changes only a few. All 24 ways of exchanging the suits
are tried. Where the base is chosen, raising every rank by the same amount gives the same game, so
that is tried too. An endgame has too little of its deal left to be recognised.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple
from zlib import crc32

from winery.engine.cards import ACE, KING, Card, Suit, card_at
from winery.engine.position import Position

_MIN_PAIRS = 3
"""A board with fewer pairs matches only one with the same piles."""
_SUIT_EXCHANGES = list(permutations(Suit))


def same_cards(one: Position, other: Position) -> bool:
    """Return whether the two positions seem to come from the same deal."""
    shifts = range(KING if one.rules.chooses_base or other.rules.chooses_base else 1)
    ours, theirs = _dealt_pairs(one), _dealt_pairs(other)
    if (fewest := min(len(ours), len(theirs))) < _MIN_PAIRS:
        return any(same_piles(one, _shift_ranks(other, by)) for by in shifts)
    by_ranks = defaultdict(list)
    for height, (below, below_suit), (rank, suit) in ours:
        by_ranks[below % KING, rank % KING].append((height, (below_suit, suit)))
    shared = defaultdict(list)  # For each disguise, whether each shared pair is at its height.
    for height, (below, below_suit), (rank, suit) in theirs:
        for by in shifts:
            for our_height, suits in by_ranks.get(((below + by) % KING, (rank + by) % KING), ()):
                for exchange in _exchanges_between(suits, (below_suit, suit)):
                    shared[by, exchange].append(height == our_height)
    in_place, anywhere = _pairs_needed(fewest)
    return any(sum(pairs) >= in_place or len(pairs) >= anywhere for pairs in shared.values())


def _dealt_pairs(position: Position) -> list[tuple[int, Card, Card]]:
    """Return the seen pairs that no move could have made, each after its height in its pile."""
    return [
        (height, below, card)
        for pile in position.piles
        for height, (below, card) in enumerate(pairwise(pile))
        if below.rank and card.rank and abs(below.rank - card.rank) not in (1, KING - ACE)
    ]


def _pairs_needed(pairs: int) -> tuple[int, int]:
    """Return how many of a board's pairs make a match: at the same heights, or else at any.

    A deal has about 35, and unrelated deals share 10 or 13 in these ways about once in 10¹².
    """
    return min(10, max(pairs, _MIN_PAIRS)), max(5 + pairs // 4, 6)


@cache
def _exchanges_between(old: tuple[Suit, Suit], new: tuple[Suit, Suit]) -> list[tuple[Suit, ...]]:
    return [suits for suits in _SUIT_EXCHANGES if (suits[old[0]], suits[old[1]]) == new]


def _shift_ranks(position: Position, by: int) -> Position:
    piles = (tuple([card_at(rank, suit, ACE + by) for rank, suit in p]) for p in position.piles)
    return replace(position, piles=tuple(piles)) if by else position


def same_piles(one: Position, other: Position) -> bool:
    """Return whether the boards have the same piles, in any order and with any suits exchanged."""
    return _ranks(one) == _ranks(other) and set(filter(None, other.piles)) in (
        {tuple([Card(rank, suits[suit]) for rank, suit in pile]) for pile in one.piles if pile}
        for suits in _SUIT_EXCHANGES
    )


def _ranks(position: Position) -> list[list[int]]:
    return sorted([card.rank for card in pile] for pile in position.piles if pile)


def deal_key(cards: Position) -> str:
    """Return a key for a deal that its first moves rarely change: each pile's bottom two ranks."""
    return str([ranks[:2] for ranks in _ranks(cards)])


class SearchKeys(NamedTuple):
    """Numbers by which an index can find a board among many, for `same_cards` to confirm.

    Boards that it matches share their `shape`, or as many `pairs` as either of them needs.
    """

    shape: int
    """A negative number for the ranks in each pile."""
    pairs: list[int]
    """A positive number for each pair of cards that were dealt on each other."""
    needed: int
    """How many of the pairs a match must share."""


def search_keys(cards: Position) -> list[SearchKeys]:
    """Return the board's keys with heights and without, for each shift if its base is chosen."""
    found = []
    for by in range(KING if cards.rules.chooses_base else 1):
        shifted = _shift_ranks(cards, by)
        shape = -_number(str(_ranks(shifted)))
        pairs = [(at, a.rank, b.rank, a.suit == b.suit) for at, a, b in _dealt_pairs(shifted)]
        views: tuple[Sequence[object], ...] = pairs, [pair[1:] for pair in pairs]
        for view, needed in zip(views, _pairs_needed(len(pairs)), strict=True):
            counts = Counter(view).items()
            keys = [_number((pair, n)) for pair, count in counts for n in range(count)]
            found.append(SearchKeys(shape, keys, needed))
    return found


@lru_cache(maxsize=4096)
def _number(value: object) -> int:
    return 1 + crc32(str(value).encode())

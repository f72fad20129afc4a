"""Recognises that two boards hold the same deal, even if one has been altered to hide that.

It compares pairs of cards: which card lies on which, and at what height in its pile. The pairs do
not change if the piles are reordered or the game is renamed, and a move changes at most one of
them. All 24 ways of exchanging the suits are tried. Where the base is chosen, raising every
rank by the same amount gives the same game, so that is tried too.
An endgame has too little of its deal left to be recognised.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations
from typing import NamedTuple
from zlib import crc32

from winery.engine.cards import ACE, KING, Card, Suit, card_at
from winery.engine.position import Position

_PAIRS_FOR_A_MATCH = 10
"""A deal has about 35 pairs. Two unrelated deals share this many less than once in 10¹²."""
_MIN_PAIRS = 3
"""A board with fewer pairs left matches if all of them do and there are at least this many."""
_SUIT_EXCHANGES = list(permutations(Suit))

_Pairs = set[tuple[int, Card, Card]]


def same_cards(one: Position, other: Position) -> bool:
    """Return whether the two positions seem to come from the same deal."""
    if one.rules.chooses_base or other.rules.chooses_base:
        return any(_same_but_for_suits(one, _shift_ranks(other, by)) for by in range(KING))
    return _same_but_for_suits(one, other)


def _shift_ranks(position: Position, by: int) -> Position:
    piles = (tuple([card_at(rank, suit, ACE + by) for rank, suit in p]) for p in position.piles)
    return replace(position, piles=tuple(piles))


def _same_but_for_suits(one: Position, other: Position) -> bool:
    if same_piles(one, other):
        return True
    ours, theirs = _dealt_pairs(one), _dealt_pairs(other)
    return _could_lead_to(ours, theirs) or _could_lead_to(theirs, ours)


def deal_key(cards: Position) -> str:
    """Return a key for a deal that its first moves rarely change: each pile's bottom two ranks."""
    return str(sorted(ranks[:2] for ranks in _ranks(cards)))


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
    """Return the board's keys. If its base is chosen, do so for every shift of its ranks."""
    shifts = range(KING) if cards.rules.chooses_base else [0]
    return [_search_keys(_shift_ranks(cards, by)) for by in shifts]


def _search_keys(cards: Position) -> SearchKeys:
    pairs = [
        (height, below.rank, card.rank, below.suit == card.suit)
        for pile in cards.piles
        for height, (below, card) in enumerate(pairwise(pile))
        if abs(below.rank - card.rank) != 1
    ]
    in_any_game = sum(abs(below - card) != KING - ACE for _, below, card, _ in pairs)
    return SearchKeys(
        -_number(sorted(_ranks(cards))),
        [_number((pair, n)) for pair, count in Counter(pairs).items() for n in range(count)],
        min(_PAIRS_FOR_A_MATCH, max(in_any_game, _MIN_PAIRS)),
    )


def _number(value: object) -> int:
    return 1 + crc32(str(value).encode())


def _could_lead_to(dealt: _Pairs, later: _Pairs) -> bool:
    """Return whether enough of the later board's pairs are in the deal, in some choice of suits."""
    needed = min(_PAIRS_FOR_A_MATCH, max(len(later), _MIN_PAIRS))
    ranks = {(height, a.rank, b.rank) for height, a, b in dealt}
    shared = [(height, a, b) for height, a, b in later if (height, a.rank, b.rank) in ranks]
    return len(shared) >= needed and any(
        sum((height, *_change_suits((a, b), suits)) in dealt for height, a, b in shared) >= needed
        for suits in _SUIT_EXCHANGES
    )


def same_piles(one: Position, other: Position) -> bool:
    """Return whether the boards have the same piles, in any order and with any suits exchanged."""
    if sorted(_ranks(one)) != sorted(_ranks(other)):
        return False
    changed = ({_change_suits(p, suits) for p in one.piles if p} for suits in _SUIT_EXCHANGES)
    return set(filter(None, other.piles)) in changed


def _change_suits(cards: tuple[Card, ...], suits: tuple[Suit, ...]) -> tuple[Card, ...]:
    return tuple([Card(rank, suits[suit]) for rank, suit in cards])


def _ranks(position: Position) -> list[list[int]]:
    return [[card.rank for card in pile] for pile in position.piles if pile]


def _dealt_pairs(position: Position) -> _Pairs:
    """Return the pairs that no move could have made, since their ranks are not adjacent."""
    return {
        (height, below, card)
        for pile in position.piles
        for height, (below, card) in enumerate(pairwise(pile))
        if abs(below.rank - card.rank) not in (1, KING - ACE if position.rules.wraps else 1)
    }

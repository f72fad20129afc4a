"""Telling whether two boards hold the same deal, however one of them is disguised.

The evidence is which card lies on which, and how far up its pile. That survives reordering the
piles and renaming the game, and mostly survives moves. Exchanged suits are tried in all 24 ways.
"""

from itertools import pairwise, permutations

from winery.engine.cards import Card, Suit
from winery.engine.position import Position

_TELLING_PAIRS = 10
"""Two unrelated deals share this many of their 35 or so pairs under once in 10¹²."""
_FEWEST_PAIRS = 3
"""Late in a game this many will do, if they are all there are."""
_SUIT_EXCHANGES = list(permutations(Suit))

_Pairs = set[tuple[int, Card, Card]]


def same_cards(one: Position, other: Position) -> bool:
    """Whether either could be the other, some moves in."""
    if sorted(_ranks(one)) == sorted(_ranks(other)) and _differ_only_in_suits(one, other):
        return True
    ours, theirs = _pairs(one), _pairs(other)
    return _comes_from(ours, theirs) or _comes_from(theirs, ours)


def footprint(cards: Position) -> str:
    """The ranks at the foot of each pile: a name for a deal that outlasts its first few moves."""
    return str(sorted(ranks[:2] for ranks in _ranks(cards)))


def _comes_from(dealt: _Pairs, later: _Pairs) -> bool:
    needed = min(_TELLING_PAIRS, max(len(later), _FEWEST_PAIRS))
    ranks = {(height, a.rank, b.rank) for height, a, b in dealt}
    alike = [(height, a, b) for height, a, b in later if (height, a.rank, b.rank) in ranks]
    return len(alike) >= needed and any(
        sum((height, _as(a, suits), _as(b, suits)) in dealt for height, a, b in alike) >= needed
        for suits in _SUIT_EXCHANGES
    )


def _differ_only_in_suits(one: Position, other: Position) -> bool:
    return any(
        {tuple(_as(card, suits) for card in pile) for pile in one.piles if pile}
        == set(filter(None, other.piles))
        for suits in _SUIT_EXCHANGES
    )


def _as(card: Card, suits: tuple[Suit, ...]) -> Card:
    return Card(card.rank, suits[card.suit])


def _ranks(position: Position) -> list[list[int]]:
    return [[card.rank for card in pile] for pile in position.piles if pile]


def _pairs(position: Position) -> _Pairs:
    """Those that can only have been dealt so: no game builds across more than one rank."""
    return {
        (height, below, card)
        for pile in position.piles
        for height, (below, card) in enumerate(pairwise(pile))
        if abs(below.rank - card.rank) != 1
    }

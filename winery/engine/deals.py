"""Numbered deals. A deal number gives the same cards in every release."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

from winery import words
from winery.engine.cards import ACE, DECK, KING, Card
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.rules import FaceDown, Rules
from winery.engine.text import normalise, quoted
from winery.words import tr

LAST_DEAL = 2**31 - 1
LAST_MADE_LEVEL = 6
"""Up to this level deals are built to survive mistakes, and have no number."""

_NUMBER = re.compile(
    r"(?:deal|game)? ?(?:ms|no\.?)? ?#? ?([-+]?\d{1,30}|\d{1,3}(?:[,._ ]\d{3}){1,9})"
)


def read_deal_number(text: str) -> int:
    """Read a number such as `185`, `11,982`, `#185` (a board's title) or `ms185` (PySol)."""
    if found := _NUMBER.fullmatch(normalise(text).strip()):
        return int(re.sub("[,._ ]", "", found[1]))
    raise Refusal(tr("{text} is not a deal number; write one such as 185.", text=quoted(text)))


def shuffle(number: int) -> list[Card]:
    """Return the deck in the order in which Microsoft FreeCell deals this number."""
    if not 1 <= number <= LAST_DEAL:
        raise Refusal(
            tr(
                "Deal numbers run from 1 to {last}, so there is no deal {number}.",
                last=words.number(LAST_DEAL),
                number=number,
            )
        )
    deck = list(DECK)
    for last, picked in picks(number):
        deck[picked], deck[last] = deck[last], deck[picked]
    return deck[::-1]


def picks(state: Any) -> Iterator[tuple[int, Any]]:
    """Yield the two places of each swap in the shuffle of a deal number, or of an array of them."""
    for last in reversed(range(len(DECK))):
        state = (214013 * state + 2531011) % 2**31
        yield last, (state >> 16) % (last + 1)


def deal(rules: Rules, number: int) -> Position:
    return lay_out(rules, shuffle(number))


def lay_out(rules: Rules, deck: list[Card]) -> Position:
    """Deal a shuffled deck to the piles, and what is left to the cells and then the stock."""
    aces = [card for card in deck if card.rank == ACE][: rules.aces_home]
    cards = [card for card in deck if card not in aces]
    foundations = [0, 0, 0, 0]
    for ace in aces:
        foundations[ace.suit] = 1
    stock_starts = len(cards) - rules.stock
    cells_start = stock_starts - rules.cells * rules.deals_to_cells
    piles: list[list[Card]] = [[] for _ in range(rules.piles)]
    for card, slot in zip(cards[:cells_start], _dealing_order(rules), strict=False):
        if rules.deals_home and card.rank == foundations[card.suit] + 1:
            foundations[card.suit] += 1
        else:
            piles[slot].append(card)
    if rules.sinks_kings:
        for pile in piles:
            pile.sort(key=lambda card: card.rank != KING)
    return Position(
        rules,
        tuple(map(tuple, piles)),
        tuple(cards[cells_start:stock_starts]) or (None,) * rules.cells,
        tuple(foundations),
        face_down=_face_down_cards(rules, piles),
        stock=tuple(cards[stock_starts:]),
    )


def _dealing_order(rules: Rules) -> Iterable[int]:
    """Return the pile of each card. A staircase is dealt from the right, its top cards last."""
    if not rules.staircase:
        return cycle(range(rules.piles))
    leftmost_piles = (*range(1, rules.piles), 0)
    return [slot for first in leftmost_piles for slot in reversed(range(first, rules.piles))]


def _face_down_cards(rules: Rules, piles: list[list[Card]]) -> frozenset[Card]:
    if rules.face_down is FaceDown.NONE:
        return frozenset()
    step = 2 if rules.face_down is FaceDown.EVERY_OTHER else 1
    return frozenset(card for pile in piles for card in pile[:-1:step])

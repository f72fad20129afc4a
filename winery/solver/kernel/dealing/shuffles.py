"""Decks to make deals from, and whether a deal still looks shuffled."""

from itertools import pairwise
from random import Random

from winery.engine.analysis.finishing import blockers
from winery.engine.autoplay import safe_moves
from winery.engine.cards import ACE, DECK, KING, ORDERS, Card
from winery.engine.deals import lay_out
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.engine.taps import base_choices

_SORT_NOISE = 5
"""The standard deviation, in ranks, of the noise added when sorting a pile."""
_MAX_DESCENDING = 0.7
"""The share of cards that lie on a higher one. In a true shuffle it is 0.47."""
_MAX_BUILT = 6
_MAX_AUTOPLAYED = 4
_MIN_BLOCKERS = 11


def biased_shuffle(rules: Rules, random: Random) -> list[Card]:
    """A deck that deals low cards somewhat nearer the tops of their piles, if they are face up."""
    while True:
        deck = random.sample(DECK, len(DECK))
        # The aces that start at home come first, so that the rest fall in the intended piles.
        aces = [card for card in deck if card.rank == ACE][: rules.aces_home]
        deck = aces + [card for card in deck if card not in aces]
        order = ORDERS[random.randint(ACE, KING) if rules.chooses_base else ACE]
        for pile in range(rules.piles * rules.is_open):
            places = slice(len(aces) + pile, len(deck) - rules.cells, rules.piles)
            deck[places] = sorted(
                deck[places], key=lambda c: random.gauss(-order[c.rank], _SORT_NOISE)
            )
        if looks_shuffled(lay_out(rules, deck)):
            return deck


def looks_shuffled(position: Position) -> bool:
    """No pile is in order, few cards are built or go straight home, and enough block others.

    A deal with unseen cards shows too little to be judged.
    """
    if not position.rules.is_open:
        return True
    position = position.after(base_choices(position)[:1])
    orders = [list(map(position.order, pile)) for pile in position.piles]
    pairs = [pair for pile in position.piles for pair in pairwise(pile)]
    bases = position.rules.bases
    return (
        sum(position.order(card) < position.order(under) for under, card in pairs)
        <= _MAX_DESCENDING * len(pairs)
        and sum(under in bases[card] for under, card in pairs) <= _MAX_BUILT
        and not any(map(_is_sorted, orders))
        and sum(len(blockers(pile, position.base)) for pile in position.piles) >= _MIN_BLOCKERS
        and len(safe_moves(position)) <= _MAX_AUTOPLAYED
    )


def _is_sorted(orders: list[int]) -> bool:
    return len(orders) > 3 and orders == sorted(orders, reverse=True)

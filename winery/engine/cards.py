"""The 52 cards."""

from enum import IntEnum
from typing import NamedTuple

ACE = 1
KING = 13
RANK_LETTERS = "0A23456789TJQK"
"""The letter for each rank, indexed by rank. Rank 0 stands for an empty foundation."""


class Suit(IntEnum):
    """The suits in the order of the unshuffled deck. Reordering them would change every deal."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return "CDHS"[self]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]

    @property
    def is_red(self) -> bool:
        return 0 < self < 3


SHOWN_SUITS = (Suit.SPADES, Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS)
"""The foundations from left to right, as players see them."""


def rank_label(rank: int) -> str:
    return "10" if rank == 10 else RANK_LETTERS[rank]


class Card(NamedTuple):
    rank: int
    suit: Suit

    @property
    def code(self) -> str:
        """The card as it is stored, such as `TD`."""
        return RANK_LETTERS[self.rank] + self.suit.letter

    @property
    def rank_label(self) -> str:
        return rank_label(self.rank)

    def __str__(self) -> str:
        """Return the card as players see it, such as `10♦`."""
        return _LABELS[self]

    def __repr__(self) -> str:
        return self.code


DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in Suit)
"""Every card in order of rank and then suit, so a card's index is `4 * (rank - 1) + suit`."""
CARDS = {card.code: card for card in DECK}
UNSEEN = Card(0, Suit.CLUBS)
"""Stands for any card that the player has not seen. It is not in the deck."""
_LABELS = {card: card.rank_label + card.suit.symbol for card in DECK} | {UNSEEN: "?"}

ORDERS = {
    base: (2 * KING, *((rank - base) % KING + 1 for rank in range(ACE, KING + 1)))
    for base in range(ACE, KING + 1)
}
"""For each base rank, the place from 1 to 13 of each rank on a foundation.

The place of `UNSEEN` is too high ever to be reached.
"""


def card_at(order: int, suit: Suit, base: int) -> Card:
    """Return the card that has this place, from 1 to 13, on its suit's foundation."""
    return DECK[4 * ((base + order - 2) % KING) + suit]

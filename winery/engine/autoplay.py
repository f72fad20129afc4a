"""Sending cards home when that can never cost the game."""

from winery.engine.cards import Card, Suit
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.rules import Building


def is_safe(position: Position, card: Card) -> bool:
    """Whether the card can go home now and will never be needed on the table.

    Whatever could be built on such a card can go home instead, and so can whatever could be built
    on that.
    """
    foundations = position.foundations
    if card.rank != foundations[card.suit] + 1:
        return False
    match position.rules.building:
        case Building.IN_SUIT:
            return True
        case Building.ANY_SUIT:
            return card.rank <= min(foundations) + 2
        case Building.ALTERNATE_COLOURS:
            return all(
                card.rank <= foundations[suit] + (3 if suit.is_red == card.suit.is_red else 2)
                for suit in Suit
            )


def safe_moves(position: Position) -> list[Move]:
    """The moves autoplay makes from here, lowest card first."""
    moves = []
    while safe := [card for card in position.tops.values() if card and is_safe(position, card)]:
        moves.append(Move(min(safe), HOME))
        position = position.after(moves[-1:])
    return moves

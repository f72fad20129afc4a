"""Autoplay, which moves a card to its foundation when doing so can never lose the game."""

from winery.engine.cards import Card, Suit
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.rules import Building


def is_safe(position: Position, card: Card) -> bool:
    """Return whether the card can go home now and will never be needed in a pile.

    It is not needed if every card that could be built on it can go home instead, and the same is
    true of the cards that could be built on those.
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
    """Return the moves that autoplay makes from this position, taking the lowest card first."""
    moves = []
    while safe := [card for card in position.tops.values() if card and is_safe(position, card)]:
        moves.append(Move(min(safe), HOME))
        position = position.after(moves[-1:])
    return moves

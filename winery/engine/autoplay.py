"""Autoplay, which moves a card to its foundation when doing so can never lose the game."""

from collections.abc import Callable

from winery.engine.cards import KING, ORDERS, Card, Suit
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.rules import Building


def is_safe(position: Position, card: Card) -> bool:
    """Return whether the card can go home now and will never be needed in a pile.

    It is not needed if every card that could be built on it can go home instead, and the same is
    true of the cards that could be built on those.
    """
    rules, foundations = position.rules, position.foundations
    order = ORDERS[position.base][card.rank]
    if order != foundations[card.suit] + 1:
        return False
    if rules.wraps or rules.chooses_base:
        # A suit's last card may be built on its first, which therefore must be home for good.
        first_stays_home = order > 1 and (rules.chooses_base or not rules.takes_back)
        if not (first_stays_home and rules.building is Building.IN_SUIT):
            return False
    match rules.building:
        case Building.IN_SUIT:
            return not (rules.moves_runs and _may_take_a_rising_run(position, card))
        case Building.ANY_SUIT:
            return order <= min(foundations) + 2
        case Building.ALTERNATE_COLOURS:
            return all(
                order <= foundations[suit] + (3 if suit.is_red == card.suit.is_red else 2)
                for suit in Suit
            )
        case Building.ALTERNATE_UP_OR_DOWN:
            return False  # Higher cards of every suit may need it, through each other.


def _may_take_a_rising_run(position: Position, card: Card) -> bool:
    """Return whether a run that rises in rank might need this card to be built on.

    Such a run cannot go home instead, since its lowest card is its deepest. A card that is built,
    or alone, could take one only in a pile that would otherwise be empty.
    """
    rules, place = position.rules, position.place_of(card)
    if position.order(card) >= KING - 1:
        return False
    if not (rules.refills and rules.refills_with_runs) or rules.refills_with_kings:
        return True
    if place.zone is not Zone.PILE:
        return False
    return len(position.piles[place.slot]) > 1 and card not in position.top_run(place)[1:]


def goes_home_in_microsofts_game(position: Position, card: Card) -> bool:
    """Return whether Microsoft's FreeCell would now send the card home by itself."""
    home = position.foundations
    lowest = min(home[suit] for suit in Suit if suit.is_red != card.suit.is_red)
    return card.rank == home[card.suit] + 1 and card.rank <= max(2, lowest + 1)


def safe_moves(position: Position, rule: Callable[[Position, Card], bool] = is_safe) -> list[Move]:
    """Return the moves that autoplay makes from this position, taking the lowest card first."""
    moves = []
    while safe := [card for card in position.tops.values() if card and rule(position, card)]:
        moves.append(Move(min(safe), HOME))
        position = position.after(moves[-1:])
    return moves

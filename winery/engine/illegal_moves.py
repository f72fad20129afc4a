"""Says why a move is not allowed. No reason depends on a card that the player has not seen."""

from typing import TYPE_CHECKING

from winery.engine.cards import KING, UNSEEN, Card, card_at
from winery.engine.moves import DRAW, HOME, WASTE, Move, Zone
from winery.engine.text import listed

if TYPE_CHECKING:
    from winery.engine.position import Position


def why_illegal(position: "Position", move: Move) -> str:
    """Return the reason, without its full stop, for a move that `Position.play` refuses."""
    rules = position.rules
    if move != DRAW and (reason := why_not_free(position, move.card)):
        return reason
    if move == DRAW and not rules.stock:
        return f"{rules.name} has no stock to draw from"
    if rules.base_comes_first and not position.has_base:
        return "the first move must send a card home, to choose the base rank"
    return "the stock is used up" if move == DRAW else _why_not_there(position, move)


def why_not_free(position: "Position", card: Card) -> str | None:
    if card in position.free_cards:
        return None
    if card in position.unseen:
        return f"{card} has not been turned up yet"
    place = position.place_of(card)
    if place == WASTE:
        return f"{card} is not on top of the waste"
    if place != HOME:
        return _what_covers(position, card)
    if not position.rules.takes_back:
        return f"{card} is home, and in {position.rules.name} it stays there"
    if position.rules.chooses_base and card.rank == position.base:
        return f"{card} is a base card, so it stays home"
    return f"{card} is home, under {card_at(position.order(card) + 1, card.suit, position.base)}"


def why_not_on_top(position: "Position", card: Card) -> str | None:
    """For a card that is not home. Return None if nothing covers it."""
    if card in position.tops.values():
        return None
    return why_not_free(position, card) or _what_covers(position, card)


def _what_covers(position: "Position", card: Card) -> str:
    pile = position.seen.piles[position.place_of(card).slot]
    cover = pile[pile.index(card) + 1]
    return f"{card} is under a face-down card" if cover == UNSEEN else f"{card} is under {cover}"


def _why_not_there(position: "Position", move: Move) -> str:
    (card, to), rules = move, position.rules
    source = position.place_of(card)
    if source == to:
        return f"{card} is already {'home' if to == HOME else f'in {to}'}"
    if to == WASTE:
        return "only a draw puts a card on the waste"
    if to.zone is not Zone.PILE and position.tops.get(source, card) != card:
        return _what_covers(position, card)
    if to == HOME:
        return f"the {card.suit.symbol} foundation takes {position.next_home(card.suit)} next"
    if to not in position.tops:
        return f"{rules.name} has no {to}"
    top = position.tops[to]
    if to.zone is Zone.CELL:
        if rules.refills_cells:
            return f"{to} already holds {top}"
        return f"in {rules.name} no card goes to a cell"
    if top is None:
        if not rules.refills:
            return f"in {rules.name} an empty pile stays empty"
        if rules.refills_with_kings and card.rank != KING:
            return "an empty pile takes only a king"
        return "an empty pile takes one card, not a run"
    if takes := rules.takers[top]:
        return f"{to} takes {listed(takes, 'or')}"
    return f"{to} ends in {top}, which takes no card"

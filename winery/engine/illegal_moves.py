"""Says why a move is not allowed. No reason depends on a card that the player has not seen."""

from typing import TYPE_CHECKING

from winery.engine.cards import KING, UNSEEN, Card, card_at
from winery.engine.moves import DRAW, HOME, WASTE, Move, Zone
from winery.words import one_of, tr

if TYPE_CHECKING:
    from winery.engine.position import Position


def why_illegal(position: "Position", move: Move) -> str:
    """Return the reason for a move that `Position.play` refuses."""
    rules = position.rules
    if move != DRAW and (reason := why_not_free(position, move.card)):
        return reason
    if move == DRAW and not rules.stock:
        return tr("{game} has no stock to draw from.", game=rules.name)
    if rules.base_comes_first and not position.has_base:
        return tr("the first move must send a card home, to choose the base rank.")
    return tr("the stock is used up.") if move == DRAW else _why_not_there(position, move)


def why_not_free(position: "Position", card: Card) -> str | None:
    if card in position.free_cards:
        return None
    if card in position.unseen:
        return tr("{card} has not been turned up yet.", card=card)
    place = position.place_of(card)
    if place == WASTE:
        return tr("{card} is not on top of the waste.", card=card)
    if place != HOME:
        return _what_covers(position, card)
    if not position.rules.takes_back:
        return tr(
            "{card} is home, and in {game} it stays there.", card=card, game=position.rules.name
        )
    if position.rules.chooses_base and card.rank == position.base:
        return tr("{card} is a base card, so it stays home.", card=card)
    cover = card_at(position.order(card) + 1, card.suit, position.base)
    return tr("{card} is home, under {cover}.", card=card, cover=cover)


def why_not_on_top(position: "Position", card: Card) -> str | None:
    """For a card that is not home. Return None if nothing covers it."""
    if card in position.tops.values():
        return None
    return why_not_free(position, card) or _what_covers(position, card)


def _what_covers(position: "Position", card: Card) -> str:
    pile = position.seen.piles[position.place_of(card).slot]
    cover = pile[pile.index(card) + 1]
    return (
        tr("{card} is under a face-down card.", card=card)
        if cover == UNSEEN
        else tr("{card} is under {cover}.", card=card, cover=cover)
    )


def _why_not_there(position: "Position", move: Move) -> str:
    (card, to), rules = move, position.rules
    source = position.place_of(card)
    if source == to:
        return (
            tr("{card} is already home.", card=card)
            if to == HOME
            else tr("{card} is already in {place}.", card=card, place=to.words)
        )
    if to == WASTE:
        return tr("only a draw puts a card on the waste.")
    if to.zone is not Zone.PILE and position.tops.get(source, card) != card:
        return _what_covers(position, card)
    if to == HOME:
        return tr(
            "the {suit} foundation takes {card} next.",
            suit=card.suit.symbol,
            card=position.next_home(card.suit),
        )
    if to not in position.tops:
        return tr("{game} has no {place}.", game=rules.name, place=to.words)
    top = position.tops[to]
    if to.zone is Zone.CELL:
        if rules.refills_cells:
            return tr("{place} already holds {top}.", place=to.words, top=top)
        return tr("in {game} no card goes to a cell.", game=rules.name)
    if top is None:
        if not rules.refills:
            return tr("in {game} an empty pile stays empty.", game=rules.name)
        if rules.refills_with_kings and card.rank != KING:
            return tr("an empty pile takes only a king.")
        return tr("an empty pile takes one card, not a run.")
    if takes := rules.takers[top]:
        return tr("{place} takes {takes}.", place=to.words, takes=one_of(takes))
    return tr("{place} ends in {top}, which takes no card.", place=to.words, top=top)

"""Chooses where a card goes when the player taps its button. The solver is never consulted."""

from enum import IntEnum

from winery.engine.cards import Card
from winery.engine.moves import HOME, Move, Place, Zone
from winery.engine.position import Position


class Landing(IntEnum):
    """The kinds of destination, best first. `BUILD` is a pile with cards, `EMPTY` one without."""

    HOME = 0
    BUILD = 1
    EMPTY = 2
    CELL = 3


def landing(position: Position, to: Place) -> Landing:
    if to == HOME:
        return Landing.HOME
    if to.zone is Zone.CELL:
        return Landing.CELL
    return Landing.BUILD if position.piles[to.slot] else Landing.EMPTY


def choices(position: Position, card: Card, recent: Place | None = None) -> list[Move]:
    """Return the card's distinct moves, starting with the one that a tap would make.

    Only the first empty pile and the first empty cell are listed. A move from cell to cell, or of a
    pile's only card to an empty pile, changes nothing and is left out. Among piles to build on,
    `recent` comes first, so that a run that is moved card by card stays together.
    """
    if not (legal := position.destinations(card)):
        return []
    source = position.free_cards[card]
    seen = set()
    if source.zone is Zone.CELL:
        seen.add(Landing.CELL)
    elif source.zone is Zone.PILE and len(position.piles[source.slot]) == 1:
        seen.add(Landing.EMPTY)
    places = []
    for to in legal:
        kind = landing(position, to)
        if kind is Landing.BUILD or kind not in seen:
            seen.add(kind)
            places.append((kind, to != recent, to))
    return [Move(card, to) for *_, to in sorted(places)]


def all_choices(position: Position) -> list[Move]:
    """Return the distinct moves of every card. Moves of cards that are home come last."""
    return [move for card in position.movable for move in choices(position, card)]


def take_backs(position: Position) -> list[Move]:
    return [move for move in all_choices(position) if position.is_home(move.card)]

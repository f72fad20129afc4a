"""Carrying a run of cards from one pile to another, one legal move at a time."""

from winery.engine.cards import Card
from winery.engine.errors import IllegalMove
from winery.engine.moves import Move, Place, Zone
from winery.engine.position import Position
from winery.engine.rules import Building
from winery.engine.text import counted


def top_run(position: Position, place: Place) -> tuple[Card, ...]:
    """The cards at the top of a pile that are each built on the one before."""
    pile, bases = position.piles[place.slot], position.rules.bases
    start = len(pile) - 1
    while start > 0 and pile[start - 1] in bases[pile[start]]:
        start -= 1
    return pile[max(start, 0) :]


def run_from(position: Position, card: Card) -> tuple[Card, ...]:
    """The card and all that cover it, if they are a run; otherwise nothing."""
    place = position.place_of(card)
    run = top_run(position, place) if place.zone is Zone.PILE else ()
    return run[run.index(card) :] if card in run else ()


def carry(position: Position, run: tuple[Card, ...], to: Place) -> list[Move]:
    """The fewest moves that put a run on a pile in the same order, through whatever is free."""
    free = [place for place, top in position.tops.items() if top is None and place != to]
    cells = [place for place in free if place.zone is Zone.CELL]
    piles = [place for place in free if place.zone is Zone.PILE and position.rules.refills]
    if position.rules.building is Building.IN_SUIT and piles:
        return _through(run, to, piles[:1] * len(run))  # There, it can lie reversed in one pile.
    if position.rules.building is Building.IN_SUIT and len(run) > _room(cells, piles):
        raise IllegalMove(f"{run[0]} heads a run that needs room: one empty pile to pass through.")
    if len(run) > (room := _room(cells, piles)):
        raise IllegalMove(
            f"{run[0]} heads a run that needs room for {len(run)} cards, "
            f"and the free cells and empty piles make room for {counted(room, 'card')}."
        )
    return _carry(run, to, cells, piles)


def _room(cells: list[Place], piles: list[Place]) -> int:
    return (len(cells) + 1) << len(piles)


def _through(run: tuple[Card, ...], to: Place, stops: list[Place]) -> list[Move]:
    return [*map(Move, run[:0:-1], stops), *(Move(card, to) for card in run)]


def _carry(run: tuple[Card, ...], to: Place, cells: list[Place], piles: list[Place]) -> list[Move]:
    if len(run) <= len(cells) + len(piles) + 1:
        return _through(run, to, cells + piles)
    stop, *others = piles
    most = _room(cells, others)
    ways = (
        _carry(run[split:], stop, cells, others)
        + _carry(run[:split], to, cells, others)
        + _carry(run[split:], to, cells, others)
        for split in range(max(1, len(run) - most), min(most, len(run) - 1) + 1)
    )
    return min(ways, key=len)

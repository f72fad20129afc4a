"""Why a winning line begins as it does, read from what the line goes on to do."""

from collections.abc import Sequence
from itertools import accumulate

from winery.engine.cards import KING, Card
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing

_DELAYS = ("", *(f" in {count} moves" for count in ("two", "three", "four", "five", "six")))
_SOON = 8
"""How many moves of the line a reason may draw on."""


def reason(position: Position, line: Sequence[Move]) -> str:
    """Finishes "8♦ → 9♣ …" for the line's first move. "In two moves" counts that one."""
    line = line[:_SOON]
    positions = list(accumulate(([move] for move in line), Position.after, initial=position))
    if line[0].to == HOME:
        return _followed_home(line) or _dug_out(positions[:2], line) or "is one card done"
    return (
        _dug_out(positions, line)
        or _emptied(positions, line[0])
        or _first_use(positions, line)
        or _at_once(position, line[0])
    )


def _beneath(position: Position, card: Card) -> tuple[Card, ...]:
    """The cards that it covers, nearest first."""
    place = position.place_of(card)
    return position.piles[place.slot][-2::-1] if place.zone is Zone.PILE else ()


def _next_move(card: Card, line: Sequence[Move]) -> Move | None:
    return next((move for move in line if move.card == card), None)


def _followed_home(line: Sequence[Move]) -> str | None:
    card = line[0].card
    if card.rank < KING and Move(higher := Card(card.rank + 1, card.suit), HOME) in line[1:2]:
        return f"lets {higher} go home"
    return None


def _dug_out(positions: list[Position], line: Sequence[Move]) -> str | None:
    """The nearest card under this one that the line uncovers and sends home."""
    for card in _beneath(positions[0], line[0].card):
        if _next_move(card, line) == Move(card, HOME):
            for delay, position in zip(_DELAYS, positions[1:], strict=False):
                if card in position.free_cards:
                    return f"frees {card}{delay}"
    return None


def _first_use(positions: list[Position], line: Sequence[Move]) -> str | None:
    """The first later move that could not be made without this one."""
    start, (card, to) = positions[0], line[0]
    source, under = start.place_of(card), _beneath(start, card)[:1]
    untouched = source != HOME
    for before, move in zip(positions[1:], line[1:], strict=False):
        if move.card == card:
            break
        if move.card in under:
            return f"frees {move.card}"
        if move.to == to and before.tops[to] == card and source.zone is not Zone.PILE:
            return f"gives {move.card} a place to go"
        if move.to == source and untouched:
            if under:
                return f"uncovers {under[0]} for {move.card}"
            spaces = [at for at, top in before.tops.items() if at.zone is source.zone and not top]
            if spaces == [source] and not _is_idle(start, line[0]):
                return f"makes room for {move.card}"
            untouched = False
    return None


def _emptied(positions: list[Position], move: Move) -> str | None:
    """The pile that it leaves, if the line soon clears the rest and an empty pile is of use."""
    start = positions[0]
    source = start.place_of(move.card)
    if start.rules.refills and _beneath(start, move.card):
        for delay, position in zip(_DELAYS, positions[1:], strict=False):
            if not position.piles[source.slot]:
                return f"empties {source}{delay}"
    return None


def _at_once(position: Position, move: Move) -> str:
    source = position.place_of(move.card)
    if under := _beneath(position, move.card):
        return f"uncovers {under[0]}"
    if _is_idle(position, move):
        return "only changes its place"
    if source == HOME:
        return "brings it back into play"
    return "frees a cell" if source.zone is Zone.CELL else f"empties {source}"


def _is_idle(position: Position, move: Move) -> bool:
    """Whether it goes from one cell, or otherwise empty pile, to another."""
    same_kind = position.place_of(move.card).zone is move.to.zone
    parked = landing(position, move.to) in (Landing.EMPTY, Landing.CELL)
    return same_kind and parked and not _beneath(position, move.card)

"""Explains the first move of a winning line by looking at what the following moves do."""

from collections.abc import Sequence
from itertools import accumulate

from winery.engine.cards import UNSEEN, Card
from winery.engine.moves import DRAW, HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing

_DELAYS = ("", *(f" in {count} moves" for count in ("two", "three", "four", "five", "six")))
_LOOKAHEAD = 8
"""Only this many moves of the line are examined."""


def explain_first_move(position: Position, line: Sequence[Move]) -> str:
    """Return a phrase to follow the first move, such as "frees 5♠ in two moves", counting it."""
    if not position.has_base and line[0].to == HOME:
        return f"makes {line[0].card.rank_label} the base"
    if not position.rules.is_open:
        return _visible_effect(position.seen, line[0])
    line = line[:_LOOKAHEAD]
    positions = list(accumulate(([move] for move in line), Position.after, initial=position))
    if position.is_home(line[0].card):
        return _why_taken_back(positions, line)
    if line[0].to == HOME:
        higher = positions[1].next_home(line[0].card.suit)
        if higher and Move(higher, HOME) in line[1:2]:
            return f"lets {higher} go home"
        return _frees_buried_card(positions[:2], line) or "gets it out of the way"
    return (
        _frees_buried_card(positions, line)
        or _empties_pile(positions, line[0])
        or _enables_later_move(positions, line)
        or _immediate_effect(position, line[0])
    )


def _visible_effect(seen: Position, move: Move) -> str:
    """Where cards are unseen, the rest of the line would give them away, so it is not used."""
    if move == DRAW:
        return "to the next card that can be played"
    if _cards_under(seen, move.card)[:1] == (UNSEEN,):
        return "turns up a card"
    waiting = [
        card for card in (*seen.free_cards, *seen.waste, *seen.stock) if not seen.is_home(card)
    ]
    if move.to == HOME:
        higher = seen.after([move]).next_home(move.card.suit)
        return f"lets {higher} go home" if higher in waiting else "gets it out of the way"
    takers = [card for card in waiting if card in seen.rules.takers[move.card]]
    if takers and seen.place_of(move.card).zone is not Zone.PILE:
        return f"gives {takers[0]} a place to go"
    return "comes back from home" if seen.is_home(move.card) else _immediate_effect(seen, move)


def _why_taken_back(positions: list[Position], line: Sequence[Move]) -> str:
    """Name the first card that the line builds on the one that comes back from home."""
    for before, move in zip(positions[1:], line[1:], strict=False):
        if move.to.zone is Zone.PILE and before.tops[move.to] == line[0].card:
            return f"comes back from home for {move.card}"
    return "comes back from home"


def _cards_under(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the cards that this free card covers, starting with the one directly under it."""
    place = position.place_of(card)
    if place.zone is not Zone.PILE:
        return ()
    pile = position.piles[place.slot]
    return pile[: pile.index(card)][::-1]


def _frees_buried_card(positions: list[Position], line: Sequence[Move]) -> str | None:
    """Name the nearest card under the moved one that the line uncovers and then sends home."""
    for card in _cards_under(positions[0], line[0].card):
        if next((move.to for move in line if move.card == card), None) == HOME:
            for delay, position in zip(_DELAYS, positions[1:], strict=False):
                if card in position.free_cards:
                    return f"frees {card}{delay}"
    return None


def _enables_later_move(positions: list[Position], line: Sequence[Move]) -> str | None:
    """Name the first later move that could not be made without the first move."""
    start, (card, to) = positions[0], line[0]
    source, under = start.place_of(card), _cards_under(start, card)[:1]
    source_unused = True
    for before, move in zip(positions[1:], line[1:], strict=False):
        if move.card == card:
            break
        if move.card in under:
            return f"frees {move.card}"
        if move.to == to and before.tops[to] == card and source.zone is not Zone.PILE:
            return f"gives {move.card} a place to go"
        if move.to == source and source_unused:
            if under:
                return f"uncovers {under[0]} for {move.card}"
            spaces = [at for at, top in before.tops.items() if at.zone is source.zone and not top]
            if spaces == [source] and not _changes_nothing(start, line[0]):
                return f"makes room for {move.card}"
            source_unused = False
    return None


def _empties_pile(positions: list[Position], move: Move) -> str | None:
    """Name the pile that the card leaves, if the line soon empties it and it can be refilled."""
    start = positions[0]
    source = start.place_of(move.card)
    if start.rules.refills and _cards_under(start, move.card):
        for delay, position in zip(_DELAYS, positions[1:], strict=False):
            if not position.piles[source.slot]:
                return f"empties {source}{delay}"
    return None


def _immediate_effect(position: Position, move: Move) -> str:
    source = position.place_of(move.card)
    if under := _cards_under(position, move.card):
        return f"uncovers {under[0]}"
    if _changes_nothing(position, move):
        return "only changes its place"
    if source.zone is Zone.PILE:
        return f"empties {source}"
    is_freed = source.zone is Zone.CELL and position.rules.refills_cells
    return "frees a cell" if is_freed else "brings it into play"


def _changes_nothing(position: Position, move: Move) -> bool:
    """Return whether the move is from cell to cell, or takes a lone card to an empty pile."""
    same_zone = position.place_of(move.card).zone is move.to.zone
    to_empty_place = landing(position, move.to) in (Landing.EMPTY, Landing.CELL)
    return same_zone and to_empty_place and not _cards_under(position, move.card)

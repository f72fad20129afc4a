"""Explains the first move of a winning line by looking at what the following moves do."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, filterfalse

from winery.engine.cards import UNSEEN, Card
from winery.engine.moves import DRAW, HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing
from winery.words import tr, tr_in

_DELAYS = (
    "",
    # Translators: A number of moves, as in "frees 5♠ in two moves".
    tr_in("moves", "two"),
    tr_in("moves", "three"),
    tr_in("moves", "four"),
    tr_in("moves", "five"),
    tr_in("moves", "six"),
)
_MOVE = "{move}"
"""Every reason has this field, which is filled in last."""
_LOOKAHEAD = 8
"""Only this many moves of the line are examined."""


def explain_move(position: Position, line: Sequence[Move], name: str) -> str:
    """Return a sentence about the first move, which is written as `name`."""
    return _reason(position, line).replace(_MOVE, name)


def _reason(position: Position, line: Sequence[Move]) -> str:
    # Translators: {move} is a move such as "8♦ → 9♣", and is the subject of these sentences.
    if not position.has_base and line[0].to == HOME:
        return tr("{move} makes {rank} the base", move=_MOVE, rank=line[0].card.rank_label)
    if not position.rules.is_open:
        return _visible_effect(position.seen, line[0])
    line = line[:_LOOKAHEAD]
    positions = list(accumulate(([move] for move in line), Position.after, initial=position))
    if position.is_home(line[0].card):
        return _why_taken_back(positions, line)
    if line[0].to == HOME:
        higher = positions[1].next_home(line[0].card.suit)
        if higher and Move(higher, HOME) in line[1:2]:
            return tr("{move} lets {card} go home", move=_MOVE, card=higher)
        frees = _frees_buried_card(positions[:2], line)
        return frees or tr("{move} gets it out of the way", move=_MOVE)
    return (
        _frees_buried_card(positions, line)
        or _empties_pile(positions, line[0])
        or _enables_later_move(positions, line)
        or _immediate_effect(position, line[0])
    )


def _visible_effect(seen: Position, move: Move) -> str:
    """Explain a move by what the player sees, since the line would give unseen cards away."""
    if move == DRAW:
        return tr("{move} for a card that you need", move=_MOVE)
    if _cards_under(seen, move.card)[:1] == (UNSEEN,):
        return tr("{move} turns up a card", move=_MOVE)
    waiting = list(filterfalse(seen.is_home, (*seen.free_cards, *seen.waste, *seen.stock)))
    if move.to == HOME:
        higher = seen.after([move]).next_home(move.card.suit)
        if higher in waiting:
            return tr("{move} lets {card} go home", move=_MOVE, card=higher)
        return tr("{move} gets it out of the way", move=_MOVE)
    takers = [card for card in waiting if card in seen.rules.takers[move.card]]
    if takers and seen.place_of(move.card).zone is not Zone.PILE:
        return tr("{move} gives {card} a place to go", move=_MOVE, card=takers[0])
    if seen.is_home(move.card):
        return tr("{move} comes back from home", move=_MOVE)
    return _immediate_effect(seen, move)


def _why_taken_back(positions: list[Position], line: Sequence[Move]) -> str:
    """Name the first card that the line builds on the one that comes back from home."""
    for before, move in zip(positions[1:], line[1:], strict=False):
        if move.to.zone is Zone.PILE and before.tops[move.to] == line[0].card:
            return tr("{move} comes back from home for {card}", move=_MOVE, card=move.card)
    return tr("{move} comes back from home", move=_MOVE)


def _cards_under(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the cards that this free card covers, starting with the one directly under it."""
    place = position.place_of(card)
    if place.zone is not Zone.PILE:
        return ()
    pile = position.piles[place.slot]
    return pile[: pile.index(card)][::-1]


def _delay(has_happened: Iterable[bool]) -> str | None:
    """Return the word for how many moves a thing takes: "" if one, and None if too many."""
    return next(compress(_DELAYS, has_happened), None)


def _frees_buried_card(positions: list[Position], line: Sequence[Move]) -> str | None:
    """Name the nearest card under the moved one that the line uncovers and then sends home."""
    for card in _cards_under(positions[0], line[0].card):
        if next((move.to for move in line if move.card == card), None) == HOME:
            if delay := _delay(card in later.free_cards for later in positions[1:]):
                return tr("{move} frees {card} in {some} moves", move=_MOVE, card=card, some=delay)
            if delay is not None:
                return tr("{move} frees {card}", move=_MOVE, card=card)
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
            return tr("{move} frees {card}", move=_MOVE, card=move.card)
        if move.to == to and before.tops[to] == card and source.zone is not Zone.PILE:
            return tr("{move} gives {card} a place to go", move=_MOVE, card=move.card)
        if move.to == source and source_unused:
            if under:
                return tr(
                    "{move} uncovers {card} for {other}", move=_MOVE, card=under[0], other=move.card
                )
            spaces = [at for at, top in before.tops.items() if at.zone is source.zone and not top]
            if spaces == [source] and not _changes_nothing(start, line[0]):
                return tr("{move} makes room for {card}", move=_MOVE, card=move.card)
            source_unused = False
    return None


def _empties_pile(positions: list[Position], move: Move) -> str | None:
    """Name the pile that the card leaves, if the line soon empties it and it can be refilled."""
    start, *later = positions
    if not (start.rules.refills and _cards_under(start, move.card)):
        return None
    source = start.place_of(move.card)
    place, delay = source.words, _delay(not one.piles[source.slot] for one in later)
    if delay:
        return tr("{move} empties {place} in {some} moves", move=_MOVE, place=place, some=delay)
    return None if delay is None else tr("{move} empties {place}", move=_MOVE, place=place)


def _immediate_effect(position: Position, move: Move) -> str:
    source = position.place_of(move.card)
    if under := _cards_under(position, move.card):
        return tr("{move} uncovers {card}", move=_MOVE, card=under[0])
    if _changes_nothing(position, move):
        return tr("{move} only changes its place", move=_MOVE)
    if source.zone is Zone.PILE:
        return tr("{move} empties {place}", move=_MOVE, place=source.words)
    if source.zone is Zone.CELL and position.rules.refills_cells:
        return tr("{move} frees a cell", move=_MOVE)
    return tr("{move} brings it into play", move=_MOVE)


def _changes_nothing(position: Position, move: Move) -> bool:
    """Return whether the move is from cell to cell, or takes a lone card to an empty pile."""
    same_zone = position.place_of(move.card).zone is move.to.zone
    to_empty_place = landing(position, move.to) in (Landing.EMPTY, Landing.CELL)
    return same_zone and to_empty_place and not _cards_under(position, move.card)

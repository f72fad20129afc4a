"""Moves a run, which is a sequence of cards built on each other, one legal move at a time."""

from collections.abc import Sequence
from functools import cache

from winery.engine.autoplay import safe_moves
from winery.engine.cards import Card, card_at
from winery.engine.errors import IllegalMove
from winery.engine.moves import HOME, Move, Place, Zone
from winery.engine.position import Position
from winery.words import tr, tr_count


def run_from(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the card and all the cards on top of it if they form a run, or else no cards."""
    place = position.place_of(card)
    run = position.top_run(place) if place.zone is Zone.PILE else ()
    return run[run.index(card) :] if card in run else ()


def move_run(position: Position, run: tuple[Card, ...], to: Place) -> list[Move]:
    """Return moves that put a run on a pile, using only the empty cells and piles.

    Building on other piles for a while may be quicker, unless `is_shortest` says otherwise.
    """
    if position.rules.moves_runs:
        return [Move(run[0], to)]
    free = [place for place, top in position.tops.items() if top is None and place != to]
    cells = [place for place in free if place.zone is Zone.CELL and position.rules.refills_cells]
    piles = [place for place in free if place.zone is Zone.PILE and position.rules.refills]
    if position.rules.building.is_two_way and piles:
        # These games build both up and down, so one empty pile can hold the whole run reversed.
        return _move_via(run, to, piles[:1] * len(run))
    if len(run) <= (room := _capacity(len(cells), len(piles))):
        return _plan(run, to, cells, piles)
    if position.rules.building.is_two_way:
        raise IllegalMove(
            tr("{card} heads a run that needs room: one empty pile to pass through.", card=run[0])
        )
    raise IllegalMove(
        tr_count(
            "{card} heads a run that needs room for {length} cards, "
            "and the free cells and empty piles make room for {count} card.",
            "{card} heads a run that needs room for {length} cards, "
            "and the free cells and empty piles make room for {count} cards.",
            room,
            card=run[0],
            length=len(run),
        )
    )


def is_shortest(position: Position, moves: Sequence[Move], *, autoplay: bool) -> bool:
    """Return whether it is certain that no fewer single-card moves lead to the same position.

    A card has to move once if the cards under it end up different. It has to move twice if one of
    them is under it both before and after, since it must leave that card and come back.
    """
    end = position.after(moves)
    automatic = safe_moves(end) if autoplay else []
    end = end.after(automatic)
    needed = 0
    for card in {move.card for move in (*moves, *automatic)}:
        before, after = _under(position, card), _under(end, card)
        if before != after:
            needed += 1 if set(before).isdisjoint(after) else 2
    return len(moves) + len(automatic) == needed


def _under(position: Position, card: Card) -> tuple[Card | Zone, ...]:
    """Return what a card lies on, from the bottom up. A cell or a foundation counts too."""
    place = position.place_of(card)
    if place == HOME:
        lower = (card_at(n, card.suit, position.base) for n in range(1, position.order(card)))
        return Zone.FOUNDATION, *lower
    if place.zone is Zone.CELL:
        return (Zone.CELL,)
    pile = position.piles[place.slot]
    return pile[: pile.index(card)]


def _capacity(cells: int, piles: int) -> int:
    return (cells + 1) << piles  # Each empty pile doubles the longest run.


def _move_via(run: tuple[Card, ...], to: Place, spaces: list[Place]) -> list[Move]:
    """Put each card but the deepest in one of `spaces`, then rebuild the run on `to`."""
    return [*map(Move, run[:0:-1], spaces), *(Move(card, to) for card in run)]


def _plan(run: tuple[Card, ...], to: Place, cells: list[Place], piles: list[Place]) -> list[Move]:
    """Move a run. If it is too long to spread out, first move its upper part to an empty pile."""
    if not (split := _best_split(len(run), len(cells), len(piles))[1]):
        return _move_via(run, to, cells + piles)
    spare_pile, *others = piles
    return (
        _plan(run[split:], spare_pile, cells, others)
        + _plan(run[:split], to, cells, others)
        + _plan(run[split:], to, cells, others)
    )


@cache
def _best_split(length: int, cells: int, piles: int) -> tuple[int, int]:
    """Return the fewest moves for a run, and where its upper part starts, or 0 if it needs none."""
    if length <= cells + piles + 1:
        return 2 * length - 1, 0

    def moves(part: int) -> int:
        return _best_split(part, cells, piles - 1)[0]

    room = _capacity(cells, piles - 1)
    splits = range(max(1, length - room), min(room, length - 1) + 1)
    return min((2 * moves(length - split) + moves(split), split) for split in splits)

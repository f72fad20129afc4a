"""Detects positions in which there is no move, or in which the only moves repeat positions."""

from functools import lru_cache

from winery.engine.cards import Card
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import all_choices, has_a_tap, take_backs

_MAX_MOVABLE = 3
_MAX_POSITIONS = 16
"""A small loop has at most this many positions, each with at most `_MAX_MOVABLE` movable cards."""


def is_dead_end(position: Position) -> bool:
    """Return whether there is no move, or only a small loop of moves that sends no card home.

    A player could see this by looking, so saying it does not count as help. A larger loop is not
    detected here, and only the solver can tell that such a game is lost.
    """
    if not position.rules.is_open:  # Trying moves would look at the cards that they turn up.
        return not (has_a_tap(position) or take_backs(position) or position.is_won)
    return _only_goes_in_circles(position, with_take_backs=True)


def taps_go_in_circles(position: Position) -> bool:
    """Return whether it would be a dead end if no card could be taken back from home."""
    return position.rules.is_open and _only_goes_in_circles(position, with_take_backs=False)


def _only_goes_in_circles(position: Position, *, with_take_backs: bool) -> bool:
    movable = _movable(position, with_take_backs)
    if len(movable) > _MAX_MOVABLE or any(HOME in position.movable[card] for card in movable):
        return False
    return _stays_in_a_small_loop(position, with_take_backs)


@lru_cache(maxsize=256)  # A board asks more than once, and Undo comes back to a position.
def _stays_in_a_small_loop(position: Position, with_take_backs: bool) -> bool:
    moves = _moves(position, with_take_backs)
    if not any(_is_reversible(position, move) for move in moves):
        return not moves and not position.is_won
    seen, to_visit = {_key_ignoring_order(position)}, [position]
    while to_visit:
        current = to_visit.pop()
        for after in (current.after([move]) for move in _moves(current, with_take_backs)):
            if (key := _key_ignoring_order(after)) not in seen:
                seen.add(key)
                to_visit.append(after)
                has_many_moves = len(_movable(after, with_take_backs)) > _MAX_MOVABLE
                if after.cards_home > position.cards_home or has_many_moves:
                    return False
        if len(seen) > _MAX_POSITIONS:
            return False
    return True


def _movable(position: Position, with_take_backs: bool) -> list[Card]:
    return [card for card in position.movable if with_take_backs or not position.is_home(card)]


def _moves(position: Position, with_take_backs: bool) -> list[Move]:
    movable = _movable(position, with_take_backs)
    return [move for move in all_choices(position) if move.card in movable]


def _is_reversible(before: Position, move: Move) -> bool:
    source = before.free_cards[move.card]
    if source.zone is not Zone.PILE:
        return True
    pile = before.piles[source.slot]
    under = pile[: pile.index(move.card)]
    return under[-1] in before.rules.bases[move.card] if under else before.rules.refills


def _key_ignoring_order(position: Position) -> object:
    return frozenset(position.piles), frozenset(position.cells)

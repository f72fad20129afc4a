"""Detects positions in which there is no move, or in which the only moves repeat positions."""

from functools import lru_cache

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
    if len(position.movable) > _MAX_MOVABLE or any(HOME in to for to in position.movable.values()):
        return False
    return _only_goes_in_circles(position)


@lru_cache(maxsize=256)  # A board asks more than once, and Undo comes back to a position.
def _only_goes_in_circles(position: Position) -> bool:
    moves = all_choices(position)
    if not any(_is_reversible(position, move) for move in moves):
        return not moves and not position.is_won
    seen, to_visit = {_key_ignoring_order(position)}, [position]
    while to_visit:
        current = to_visit.pop()
        for after in (current.after([move]) for move in all_choices(current)):
            if (key := _key_ignoring_order(after)) not in seen:
                seen.add(key)
                to_visit.append(after)
                if after.cards_home > position.cards_home or len(after.movable) > _MAX_MOVABLE:
                    return False
        if len(seen) > _MAX_POSITIONS:
            return False
    return True


def _is_reversible(before: Position, move: Move) -> bool:
    source = before.free_cards[move.card]
    if source.zone is not Zone.PILE:
        return True
    pile = before.piles[source.slot]
    under = pile[: pile.index(move.card)]
    return under[-1] in before.rules.bases[move.card] if under else before.rules.refills


def _key_ignoring_order(position: Position) -> object:
    return frozenset(position.piles), frozenset(position.cells)

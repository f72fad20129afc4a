"""Positions from which the only moves go round in circles."""

from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.taps import all_choices

_MOST_MOVES = 4
_MOST_POSITIONS = 30


def is_dead_end(position: Position) -> bool:
    """Whether there is no move, or only a small loop of them from which no card gets home.

    This is what a player could see by looking, so it is not help. A loop too large to see is left
    to the solver.
    """
    moves = all_choices(position)
    if not moves:
        return not position.is_won
    if len(moves) > _MOST_MOVES or not any(_reversible(position, move) for move in moves):
        return False
    seen, waiting = {_unordered(position)}, [position]
    while waiting:
        here = waiting.pop()
        if here.cards_home > position.cards_home or len(seen) > _MOST_POSITIONS:
            return False
        for there in (here.after([move]) for move in all_choices(here)):
            if (key := _unordered(there)) not in seen:
                seen.add(key)
                waiting.append(there)
    return True


def _reversible(before: Position, move: Move) -> bool:
    source = before.free_cards[move.card]
    return source == HOME or source in before.after([move]).destinations(move.card)


def _unordered(position: Position) -> object:
    return frozenset(position.piles), frozenset(position.cells)

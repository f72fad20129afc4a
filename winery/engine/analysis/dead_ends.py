"""Positions from which the only moves go round in circles."""

from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import all_choices

_MOST_CARDS = 3
_MOST_POSITIONS = 16


def is_dead_end(position: Position) -> bool:
    """Whether there is no move, or only a small loop of them from which no card gets home.

    This is what a player could see by looking, so it is not help. A loop too large to see is left
    to the solver.
    """
    if len(position.movable) > _MOST_CARDS or any(HOME in to for to in position.movable.values()):
        return False
    moves = all_choices(position)
    if not any(_reversible(position, move) for move in moves):
        return not moves and not position.is_won
    seen, waiting = {_unordered(position)}, [position]
    while waiting:
        here = waiting.pop()
        for there in map(here.play, here.legal_moves()):
            if (key := _unordered(there)) not in seen:
                seen.add(key)
                waiting.append(there)
                if there.cards_home > position.cards_home or len(there.movable) > _MOST_CARDS:
                    return False
        if len(seen) > _MOST_POSITIONS:
            return False
    return True


def _reversible(before: Position, move: Move) -> bool:
    source = before.free_cards[move.card]
    if source.zone is not Zone.PILE:
        return True
    pile = before.piles[source.slot]
    return pile[-2] in before.rules.bases[move.card] if len(pile) > 1 else before.rules.refills


def _unordered(position: Position) -> object:
    return frozenset(position.piles), frozenset(position.cells)

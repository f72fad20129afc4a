"""The earlier positions that a player may want to go back to, each named by what happened there.

They are found from the moves alone, so they say nothing of which moves were good.
"""

from itertools import groupby
from math import isqrt
from typing import NamedTuple

from winery.engine.history import History, Turn
from winery.engine.moves import DRAW, HOME
from winery.engine.position import Position
from winery.words import tr

_STRETCHES = 24
"""A game is cut into this many stretches, and each gives one landmark at most."""
_LONGEST_GAP = 8
"""After this many turns in which nothing happens, any move is a landmark."""


class Landmark(NamedTuple):
    turns: int
    """How many turns had been played there."""
    moves: int
    position: Position
    words: str


def landmarks(history: History, earliest: int = 0) -> list[Landmark]:
    """Return up to 25 positions, the latest first, none from before `earliest` turns.

    They thin out with age. The deal is left to Restart, and the last turn to Undo.
    """
    turns, positions = history.turns, history.positions()
    worthy, latest = [], earliest
    events = {at: _event(positions, turns, at) for at in range(max(earliest, 1), len(turns) - 1)}
    for at, (weight, _) in events.items():
        if at > earliest and (weight or at - latest >= _LONGEST_GAP):
            worthy.append(latest := at)

    def stretch(at: int) -> int:
        return isqrt(_STRETCHES**2 * (len(turns) - 1 - at) // (len(turns) - earliest))

    stretches = groupby(reversed(worthy), stretch)
    chosen = [max(group, key=lambda at: events[at][0]) for _, group in stretches]
    if earliest in events:
        chosen.append(earliest)
    return [Landmark(at, sum(map(len, turns[:at])), positions[at], events[at][1]) for at in chosen]


def _event(positions: list[Position], turns: tuple[Turn, ...], at: int) -> tuple[int, str]:
    """Return a position's weight and its name. The heaviest of those close together is offered.

    A player goes back to just after a gain, but to just before a move that uses something up.
    """
    before, here, after = positions[at - 1 : at + 2]
    if after.has_base and not here.has_base:
        return 6, tr("Before the base was chosen")
    if after.piles.count(()) < here.piles.count(()):
        return 5, tr("Before pile {number} was filled", number=_empty_only_in(here, after))
    if here.piles.count(()) > before.piles.count(()):
        return 4, tr("After pile {number} was emptied", number=_empty_only_in(here, before))
    if turned_up := before.face_down - here.face_down:
        return 3, tr("After {card} turned up", card=min(turned_up))
    if None in here.cells and None not in after.cells:
        return 2, tr("Before {card} took the last cell", card=after.cells[here.cells.index(None)])
    if here.cards_home > before.cards_home:
        card = next(card for card, to in reversed(turns[at - 1]) if to == HOME)
        return 1, tr("After {card} went home", card=card)
    if (move := turns[at][0]) == DRAW:
        return 0, tr("Before a draw from the stock")
    return 0, tr("Before {card} moved", card=move.card)


def _empty_only_in(one: Position, other: Position) -> int:
    """Return the number of a pile that is empty in one position and not in the other."""
    return next(slot + 1 for slot, pile in enumerate(other.piles) if pile and not one.piles[slot])

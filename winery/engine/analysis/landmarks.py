"""The earlier positions that a player may want to go back to, each named by what happened there.

They are found from the moves alone, so they say nothing of which moves were good.
"""

from collections.abc import Iterator
from enum import IntEnum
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


class Event(IntEnum):
    """What happened at a position. Of those that lie close together, the highest is offered.

    A player goes back to just after a gain, but to just before a move that uses something up.
    """

    NOTHING = 0
    WENT_HOME = 1
    LAST_CELL_TAKEN = 2
    TURNED_UP = 3
    PILE_EMPTIED = 4
    PILE_FILLED = 5
    BASE_CHOSEN = 6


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
    events = dict(_events(positions, earliest))

    def stretch(at: int) -> int:
        return isqrt(_STRETCHES**2 * (len(turns) - 1 - at) // (len(turns) - earliest))

    stretches = groupby(reversed(events), stretch)
    chosen = [max(group, key=events.__getitem__) for _, group in stretches]
    if 0 < earliest < len(turns) - 1:
        chosen.append(earliest)
    return [
        Landmark(at, sum(map(len, turns[:at])), positions[at], _words(positions, turns, at))
        for at in chosen
    ]


def _events(positions: list[Position], earliest: int) -> Iterator[tuple[int, Event]]:
    """Yield the index of each position that has an event or ends a long gap, with the event."""
    latest = earliest
    for at in range(earliest + 1, len(positions) - 2):
        if (event := _event(*positions[at - 1 : at + 2])) or at - latest >= _LONGEST_GAP:
            latest = at
            yield at, event


def _event(before: Position, here: Position, after: Position) -> Event:
    if after.has_base and not here.has_base:
        return Event.BASE_CHOSEN
    if after.piles.count(()) < here.piles.count(()):
        return Event.PILE_FILLED
    if here.piles.count(()) > before.piles.count(()):
        return Event.PILE_EMPTIED
    if len(here.face_down) < len(before.face_down):
        return Event.TURNED_UP
    if None in here.cells and None not in after.cells:
        return Event.LAST_CELL_TAKEN
    return Event.WENT_HOME if here.cards_home > before.cards_home else Event.NOTHING


def _words(positions: list[Position], turns: tuple[Turn, ...], at: int) -> str:
    before, here, after = positions[at - 1 : at + 2]
    match _event(before, here, after):
        case Event.BASE_CHOSEN:
            return tr("Before the base was chosen")
        case Event.PILE_FILLED:
            return tr("Before pile {number} was filled", number=_empty_only_in(here, after))
        case Event.LAST_CELL_TAKEN:
            card = after.cells[here.cells.index(None)]
            return tr("Before {card} took the last cell", card=card)
        case Event.PILE_EMPTIED:
            return tr("After pile {number} was emptied", number=_empty_only_in(here, before))
        case Event.TURNED_UP:
            return tr("After {card} turned up", card=min(before.face_down - here.face_down))
        case Event.WENT_HOME:
            card = next(card for card, to in reversed(turns[at - 1]) if to == HOME)
            return tr("After {card} went home", card=card)
    if (move := turns[at][0]) == DRAW:
        return tr("Before a draw from the stock")
    return tr("Before {card} moved", card=move.card)


def _empty_only_in(one: Position, other: Position) -> int:
    """Return the number of a pile that is empty in one position and not in the other."""
    return next(slot + 1 for slot, pile in enumerate(other.piles) if pile and not one.piles[slot])

"""The Finish, Home and Run buttons, which play several obvious moves without the solver."""

from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from winery.engine.analysis.finishing import finishing_moves
from winery.engine.analysis.runs import is_shortest, move_run
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import DRAW, Move, Place, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing, moves_home


class ShortcutKind(StrEnum):
    FINISH = "finish"
    HOME = "home"
    RUN = "run"


class Shortcut(NamedTuple):
    kind: ShortcutKind
    moves: tuple[Move, ...]

    @property
    def cards(self) -> int:
        """The number of different cards that the shortcut moves."""
        return len({move.card for move in self.moves if move != DRAW})

    @property
    def to(self) -> Place:
        """Where the cards end up: a pile for Run, and otherwise home."""
        return self.moves[-1].to


def shortcuts(history: History) -> list[Shortcut]:
    """Return the shortcuts that apply now. If Finish applies, it is the only one returned."""
    position = history.position
    if finish := finishing_moves(position):
        return [Shortcut(ShortcutKind.FINISH, finish)]
    home = moves_home(position.seen)
    found = {ShortcutKind.RUN: _run_moves(history), ShortcutKind.HOME: tuple(home)}
    return [Shortcut(kind, moves) for kind, moves in found.items() if len(moves) > 1]


def _run_moves(history: History) -> tuple[Move, ...]:
    """Return the moves that make the rest of a run follow the card that was just moved.

    They must be shortest with autoplay's moves after them, and then they are without those too.
    """
    last, position = history.last_move, history.position
    if last is None or last.to.zone is Zone.FOUNDATION or history.ends_in_shortcut:
        return ()
    if position.rules.moves_runs or not position.rules.is_open:
        return ()  # A run moves with one tap already, or the moves might name unseen cards.
    source = history.previous.place_of(last.card)
    if position.tops[last.to] != last.card:
        return ()
    stacked = _stack_on_moved_card(position, source, last.to) if last.to.zone is Zone.PILE else ()
    if len(stacked) > 1 or source.zone is not Zone.PILE:
        while len(stacked) > 1 and not is_shortest(position, stacked, autoplay=True):
            stacked = stacked[:-1]
        return stacked
    went_to_space = landing(history.previous, last.to) in (Landing.CELL, Landing.EMPTY)
    moves = _move_rest_of_run(position, source, last) if went_to_space else ()
    # Stopping part of the way through these would leave cards in the cells and empty piles.
    return moves if moves and is_shortest(position, moves, autoplay=True) else ()


def _stack_on_moved_card(position: Position, source: Place, to: Place) -> tuple[Move, ...]:
    """Build on the card just moved, with cards from its old pile, cells or one-card piles."""
    moves: list[Move] = []
    while True:
        top, bases = position.tops[to], position.rules.bases
        fitting = [
            (place != source, card)
            for place, card in position.tops.items()
            if card and top in bases[card] and place != to
            if place == source or place.zone is Zone.CELL or len(position.piles[place.slot]) == 1
        ]
        if not fitting:
            return tuple(moves)
        moves.append(Move(min(fitting)[1], to))
        position = position.after(moves[-1:])


def _move_rest_of_run(position: Position, source: Place, first_move: Move) -> tuple[Move, ...]:
    """After a run's top card went to an empty place, move the rest and put that card back on."""
    run, bases = position.top_run(source), position.rules.bases
    if not run or run[-1] not in bases[first_move.card]:
        return ()
    piles = [(to, top) for to, top in position.tops.items() if to.zone is Zone.PILE]
    options = [(run[n:], to) for n in range(len(run)) for to, top in piles if top in bases[run[n]]]
    if len(run) < len(position.piles[source.slot]) and position.rules.refills:
        options += [(run, to) for to, top in piles if top is None][:1]
    for part, to in options:
        if to not in (source, first_move.to):
            with suppress(IllegalMove):
                return (*move_run(position, part, to), Move(first_move.card, to))
    return ()

"""Several moves that need no thought, as one turn. None of them consults the solver."""

from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from winery.engine.analysis.finishing import finishing_moves, moves_home
from winery.engine.analysis.runs import carry, top_run
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import Move, Place, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing


class Kind(StrEnum):
    FINISH = "finish"
    HOME = "home"
    RUN = "run"


class Shortcut(NamedTuple):
    kind: Kind
    moves: tuple[Move, ...]

    @property
    def cards(self) -> int:
        return len({move.card for move in self.moves})


def shortcuts(history: History) -> list[Shortcut]:
    """Those that apply just now. Finish leaves nothing for the others to do."""
    position = history.position
    if finish := finishing_moves(position):
        return [Shortcut(Kind.FINISH, finish)]
    found = Shortcut(Kind.RUN, _run(history)), Shortcut(Kind.HOME, tuple(moves_home(position)))
    return [shortcut for shortcut in found if len(shortcut.moves) > 1]


def _run(history: History) -> tuple[Move, ...]:
    last, position = history.last_move, history.position
    if last is None or last.to.zone is Zone.FOUNDATION or history.ends_in_shortcut:
        return ()
    source = history.previous.place_of(last.card)
    if position.tops[last.to] != last.card:
        return ()
    followers = _followers(position, source, last.to) if last.to.zone is Zone.PILE else ()
    if len(followers) > 1 or source.zone is not Zone.PILE:
        return followers
    was_parked = landing(history.previous, last.to) in (Landing.CELL, Landing.EMPTY)
    return _rest_of_run(position, source, last) if was_parked else ()


def _followers(position: Position, source: Place, to: Place) -> tuple[Move, ...]:
    """The cards that can be piled in turn on the one just moved: from its old pile, or parked."""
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


def _rest_of_run(position: Position, source: Place, parked: Move) -> tuple[Move, ...]:
    """With a run's top card just parked: as much of the run as can be built elsewhere, then it."""
    run, bases = top_run(position, source), position.rules.bases
    if not run or run[-1] not in bases[parked.card]:
        return ()
    piles = [(to, top) for to, top in position.tops.items() if to.zone is Zone.PILE]
    ways = [(run[n:], to) for n in range(len(run)) for to, top in piles if top in bases[run[n]]]
    if len(run) < len(position.piles[source.slot]) and position.rules.refills:
        ways += [(run, to) for to, top in piles if top is None][:1]
    for part, to in ways:
        if to not in (source, parked.to):
            with suppress(IllegalMove):
                return (*carry(position, part, to), Move(parked.card, to))
    return ()

"""Runs `runs_search` from Python, and writes its win as the engine's moves."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK, Card, Suit
from winery.engine.moves import PILES, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing
from winery.solver.kernel.bitboard import AT_HOME, EVERY_CARD, ON_TABLE, State
from winery.solver.kernel.encoding import draws_for, kernel_autoplay
from winery.solver.kernel.memory import (
    GAVE_UP,
    MAX_POSITIONS,
    MOVE,
    PARENT,
    path_to,
    run_search,
    shared_memory,
)
from winery.solver.kernel.runs_search import (
    FROM_STOCK_HIGH,
    FROM_STOCK_LOW,
    HALF,
    KINGS,
    RunsGame,
    RunWeights,
    search,
)
from winery.solver.placements import CARD_NUMBERS

_ATTEMPTS = (
    (RunWeights(buried=4, not_home=1, move=2), 20_000),
    (RunWeights(buried=8, not_home=0, move=1), 50_000),
    (RunWeights(buried=3, not_home=2, move=0), MAX_POSITIONS),
)
"""Weights and limits. The first gives the most direct wins, and the last proves most losses."""


class RunsSearcher:
    def __init__(self, position: Position) -> None:
        self.position, rules = position, position.rules
        uncovers = np.zeros((len(DECK), 3), np.int64)
        dealt = table = in_runs = 0
        for pile in filter(None, position.piles):
            deepest, *sets = _top_run(position, pile)
            dealt, table, in_runs = dealt | sets[0], table | sets[1], in_runs | sets[2]
            while pile := pile[: pile.index(deepest)]:
                covering = CARD_NUMBERS[deepest]
                deepest, *uncovers[covering] = _top_run(position, pile)
        home = _set_of(filter(position.is_home, DECK))
        stock = _set_of(position.stock + position.waste)
        self.start: State = dealt | home, table | home, stock, in_runs
        refilling = KINGS if rules.refills_with_kings else EVERY_CARD
        self.game = RunsGame(
            rules.piles, rules.takes_back, refilling, rules.refills_with_runs, uncovers
        )

    def decide(self, budget: int) -> int:
        """Return a won node to give to `line`, `EXHAUSTED` or `GAVE_UP`."""
        for weights, limit in _ATTEMPTS:
            attempt = partial(search, self.game, self.start, weights, min(limit, budget))
            if (outcome := run_search(attempt)) != GAVE_UP:
                break
        return outcome

    def line(self, node: int) -> tuple[Move, ...]:
        """Return the moves to a won node. The engine plays each, so a wrong line raises."""
        memory, writer = shared_memory(), _LineWriter(self.position)
        for step in path_to(node):
            row = memory.details[step].tolist()
            dealt, table, *_ = memory.states[row[PARENT]].tolist()
            writer.home = dealt & table
            from_stock = row[FROM_STOCK_LOW] | row[FROM_STOCK_HIGH] << HALF
            for number in reversed(range(len(DECK))):
                if from_stock >> number & 1:
                    kind = Landing.EMPTY if KINGS >> number & 1 else Landing.BUILD
                    writer.move(DECK[number], kind)
            number, code = divmod(row[MOVE], 8)
            kind = {AT_HOME: Landing.HOME, ON_TABLE: Landing.EMPTY}.get(code, Landing.BUILD)
            writer.move(DECK[number], kind)
        writer.play(kernel_autoplay(writer.position))
        if not writer.position.is_won:
            raise AssertionError("the search's line does not win")
        return tuple(writer.moves)


class _LineWriter:
    """Plays the search's moves. A safe card stays in the stock until it is drawn or needed home."""

    def __init__(self, position: Position) -> None:
        self.position, self.moves, self.home = position, list[Move](), 0
        """`home` is the set of cards that the search has home, which is never fewer."""
        self.play(safe_moves(position))

    def play(self, moves: Iterable[Move]) -> None:
        for move in moves:
            self.position = self.position.play(move)
            self.moves.append(move)

    def move(self, card: Card, kind: Landing) -> None:
        if kind is Landing.HOME:
            for lower in DECK[card.suit : CARD_NUMBERS[card] : 4]:
                if not self.position.is_home(lower):
                    self.move(lower, kind)
        while not self._try_move(card, kind):
            next_home = filter(None, map(self.position.next_home, Suit))
            late = (one for one in next_home if self.home >> CARD_NUMBERS[one] & 1)
            if not any(self._try_move(one, Landing.HOME) for one in sorted(late)):
                raise AssertionError(f"the search's move of {card} is not legal")

    def _try_move(self, card: Card, kind: Landing) -> bool:
        """Make the move if that is possible yet, after any draws or a move of the run on top."""
        is_late = self.home >> CARD_NUMBERS[card] & 1 and not self.position.is_home(card)
        if is_late and kind is not Landing.HOME:
            return False  # It must go home before it can be taken back.
        moves = draws_for(self.position, card)
        position = self.position.after(moves)
        if kind is Landing.HOME and position.is_home(card):
            self.play(moves)
            return True
        for first in ([], self._uncovering(position, card)):
            if move := self._move_to(position.after(first), card, kind):
                self.play([*moves, *first, move])
                self.play(safe_moves(self.position))
                return True
        return False

    def _uncovering(self, position: Position, card: Card) -> list[Move]:
        place = position.place_of(card)
        run = position.top_run(place) if place.zone is Zone.PILE else ()
        move = card in run[:-1] and self._move_to(position, run[run.index(card) + 1], Landing.BUILD)
        return [move] if move else []

    def _move_to(self, position: Position, card: Card, kind: Landing) -> Move | None:
        for to in position.destinations(card):
            onto = position.tops.get(to)
            if landing(position, to) is kind and not (onto and self.home >> CARD_NUMBERS[onto] & 1):
                return Move(card, to)
        return None


def _set_of(cards: Iterable[Card]) -> int:
    return sum(1 << CARD_NUMBERS[card] for card in cards)


def _top_run(position: Position, pile: tuple[Card, ...]) -> tuple[Card, int, int, int]:
    """Return the deepest card of the pile's run, and its sets: dealt, on table and in runs."""
    run = replace(position, piles=(pile,)).top_run(PILES[0])
    deepest = _set_of(run[:1])
    return run[0], deepest * (run != pile), deepest * (run == pile), _set_of(run)

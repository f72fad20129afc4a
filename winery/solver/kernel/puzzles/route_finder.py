"""Finds the *routes* for a card: every way to send it home in the fewest taps."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from winery.engine.cards import Card
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import GAVE_UP, shared_memory
from winery.solver.kernel.pausing import run_search
from winery.solver.kernel.puzzles.breadth_first import SOURCE, TAP, TARGET, explore


class Edge(NamedTuple):
    move: int
    target: int


Routes = dict[int, list[Edge]]
"""The edges out of each node that is on a route, the deepest node first. The start is node 0."""


class RouteFinder(EncodedPosition):
    """Call `goals` first, then `routes`, with no other search in between."""

    def __init__(self, position: Position, taps: int) -> None:
        super().__init__(position)
        self._ends = np.zeros(taps + 1, np.int64)

    def goals(self, max_edges: int) -> list[Card]:
        """The cards that take exactly this many taps, or none if the search is too large."""
        assert max_edges <= len(shared_memory().details)
        cards = run_search(partial(explore, self._game, self._start, self._ends, max_edges))
        return [] if cards == GAVE_UP else self._cards_in(cards)

    def routes(self, goal: Card, max_edges: int) -> Routes:
        """The routes for one of `goals`, or none if they have more edges than this in all."""
        memory = shared_memory()
        states = memory.states[: self.positions_seen]
        on_route = states[:, 0] & states[:, 1] & states[:, 2] & 1 << self._numbers[goal] != 0
        routes: Routes = {}
        for first, end in reversed(list(pairwise(self._ends))):
            rows = memory.details[first:end]
            rows = rows[on_route[rows[:, TARGET]]]
            if (max_edges := max_edges - len(rows)) < 0:
                return {}
            on_route[rows[:, SOURCE]] = True
            for row in rows.tolist():
                routes.setdefault(row[SOURCE], []).append(Edge(row[TAP], row[TARGET]))
        return routes

    def one_tap_line(
        self, routes: Routes, allows: Callable[[Position, Card], bool]
    ) -> tuple[Move, ...]:
        """A route, if any, that moves only allowed cards, each to where one tap sends it."""
        tried = set()
        waiting = [(0, History(self.position))]
        while waiting:
            node, history = waiting.pop()
            if node not in routes:
                return tuple(turn[0] for turn in history.turns)
            position = history.position
            for encoded, target in routes[node]:
                move = self._decode(position, encoded)
                if allows(position, move.card) and _is_one_tap(history, move):
                    played = history.play(move, autoplay=True)
                    if (played.position, move.to) not in tried:
                        tried.add((played.position, move.to))
                        waiting.append((target, played))
        return ()


def count_answers(routes: Routes) -> int:
    """Routes count as one if they tap the same cards, in whatever order and to whatever place."""
    answers: dict[int, set[tuple[int, ...]]] = {}
    for node, edges in routes.items():
        answers[node] = {
            tuple(sorted((edge.move >> 3, *rest)))
            for edge in edges
            for rest in answers.get(edge.target, {()})
        }
    return len(answers[0])


def _is_one_tap(history: History, move: Move) -> bool:
    place = history.position.place_of(move.card)
    return (history.choices(move.card) if place == HOME else history.choices_at(place))[:1] == [
        move
    ]

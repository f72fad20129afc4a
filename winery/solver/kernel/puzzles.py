"""Finds good puzzles among the positions of won games.

A breadth-first search tries every legal move. As in `History.play`, no autoplay follows taking a
card back. So the first depth at which a card is home is the fewest taps for that card. A card's
*routes* are all the ways to send it home in that many.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import Card, card_at
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.puzzles import LENGTHS, Puzzle, require_puzzles
from winery.engine.rules import Rules
from winery.engine.taps import all_choices
from winery.solver.kernel import bits, rules
from winery.solver.kernel.bits import TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import compiled, inlined, unsigned
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import run_search, shared_memory
from winery.solver.kernel.nodes import GAVE_UP, NO_NODE, STORED, Memory, find_slot, state_at, store
from winery.solver.kernel.solving import solve

# Here a row of `Memory.details` is an edge: a tap from one node to a node that is one tap deeper.
_SOURCE, _TARGET, _TAP = range(3)


@inlined
def _list_taps(game: EncodedGame, state: State, taps: Int64s) -> int:
    """Fill `taps` with every legal move, and return how many."""
    free = state[TOPS] | bits.in_cells(state) | rules.returnable(game, bits.at_home(state))
    runs = rules.run_cards(game, state)
    to_home, to_card, to_table, to_cell = rules.legal_moves(game, state, free, runs)
    total = rules.append_moves(to_home, bits.AT_HOME, taps, 0)
    total = rules.append_moves(to_table, bits.ON_TABLE, taps, total)
    total = rules.append_moves(to_cell, bits.IN_CELL, taps, total)
    return rules.append_builds(game, state, to_card, taps, total)


@compiled
def _explore(game: EncodedGame, start: State, ends: Int64s, max_edges: int, memory: Memory) -> int:
    """Return the set of cards that take exactly `len(ends) - 1` taps to get home, or `GAVE_UP`.

    `ends[n]` is set to the number of edges found within n taps. A position after the last tap is
    stored only if one of those cards is home.
    """
    size = 1024
    while size < max_edges + max_edges // 4:
        size *= 2
    for slot in range(size):
        memory.table[unsigned(slot)] = NO_NODE
    store(memory, 0, start, NO_NODE, 0, 0)
    memory.table[find_slot(memory, size, start)] = ends[0] = 0
    first, stored, edges = 0, 1, 0
    home_so_far = home_sooner = bits.at_home(start)
    for depth in range(1, len(ends)):
        first_deeper, home_sooner = stored, home_so_far
        for node in range(first, first_deeper):
            state = state_at(memory, node)
            total = _list_taps(game, state, memory.moves)
            if edges + total >= max_edges:
                return GAVE_UP
            for at in range(total):
                tap = memory.moves[unsigned(at)]
                child = bits.after_move(game, state, tap >> 3, tap & 7)
                if not bits.at_home(state) >> (tap >> 3) & 1:
                    child = rules.after_autoplay(game, child)
                if depth == len(ends) - 1 and not bits.at_home(child) & ~home_sooner:
                    continue
                slot = find_slot(memory, size, child)
                if memory.table[slot] == NO_NODE:
                    row = memory.states[unsigned(stored)]
                    row[0], row[1], row[2], row[3] = child
                    memory.table[slot] = stored
                    stored += 1
                    home_so_far |= bits.at_home(child)
                if memory.table[slot] >= first_deeper:
                    edge = memory.details[unsigned(edges)]
                    edge[_SOURCE], edge[_TARGET], edge[_TAP] = node, memory.table[slot], tap
                    edges += 1
        first, ends[depth] = first_deeper, edges
    memory.counters[STORED] = stored
    return home_so_far & ~home_sooner


class Edge(NamedTuple):
    move: int
    target: int


Routes = dict[int, list[Edge]]
"""The edges out of each node that is on a route, the deepest node first. The start is node 0."""


class RouteFinder(EncodedPosition):
    """Finds routes. Call `goals` first, then `routes`, with no other search in between."""

    def __init__(self, position: Position, taps: int) -> None:
        super().__init__(position)
        self._ends = np.zeros(taps + 1, np.int64)

    def goals(self, max_edges: int) -> list[Card]:
        """Return the cards that take exactly this many taps, or none if the search is too large."""
        assert max_edges <= len(shared_memory().details)
        cards = run_search(partial(_explore, self.game, self.start, self._ends, max_edges))
        return [] if cards == GAVE_UP else self._cards_in(cards)

    def routes(self, goal: Card, max_edges: int) -> Routes:
        """Return the routes for one of `goals`, or none if they have too many edges."""
        memory = shared_memory()
        states = memory.states[: self.positions_seen]
        on_route = states[:, 0] & states[:, 1] & states[:, 2] & 1 << self._numbers[goal] != 0
        routes: Routes = {}
        for first, end in reversed(list(pairwise(self._ends))):
            rows = memory.details[first:end]
            rows = rows[on_route[rows[:, _TARGET]]]
            if (max_edges := max_edges - len(rows)) < 0:
                return {}
            on_route[rows[:, _SOURCE]] = True
            for row in rows.tolist():
                routes.setdefault(row[_SOURCE], []).append(Edge(row[_TAP], row[_TARGET]))
        return routes

    def one_tap_line(
        self, routes: Routes, allows: Callable[[Position, Card], bool]
    ) -> tuple[Move, ...]:
        """Return a route, if any, that moves only allowed cards, each to where one tap sends it."""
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


def _count_answers(routes: Routes) -> int:
    """Count the routes, as one if they tap the same cards in any order and to any place."""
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
    choices = history.choices(move.card) if place == HOME else history.choices_at(place)
    return choices[:1] == [move]


_SOLVING_BUDGET = 1500
_OPENING_MOVES = 6
_CLOSING_MOVES = 20
_MAX_CARDS_HOME = 30
_TRIES_PER_DEAL = 12
_MAX_SEARCH_EDGES = 400_000
"""A position with a larger search is skipped: it is slow, and too open to make a good puzzle."""
_MAX_ROUTE_EDGES = 600
_MIN_POSITIONS_PER_TAP = 4
_TAPS_PER_EXTRA_ANSWER = 5


def find_puzzle(rules: Rules, taps: int, seed: str) -> Puzzle:
    """Return the first good puzzle of this length in the order that the seed gives."""
    if taps not in LENGTHS:
        raise ValueError(f"a puzzle takes {LENGTHS[0]} to {LENGTHS[-1]} taps, not {taps}")
    require_puzzles(rules)
    starts = _starts(rules, Random(f"{rules.id} {taps} {seed}"))
    return _checked(next(puzzle for start in starts for puzzle in _puzzles(start, taps)))


def _starts(rules: Rules, random: Random) -> Iterator[Position]:
    """Yield positions from the middle of winning lines, with nothing for autoplay to do."""
    while True:
        position = deal(rules, random.randint(1, LAST_DEAL))
        line = solve(position, _SOLVING_BUDGET).line
        lengths = range(_OPENING_MOVES, len(line) - _CLOSING_MOVES)
        for length in random.sample(lengths, min(len(lengths), _TRIES_PER_DEAL)):
            start = position.after(line[:length])
            if position.cards_home < start.cards_home <= _MAX_CARDS_HOME and not safe_moves(start):
                yield start


def _puzzles(start: Position, taps: int) -> Iterator[Puzzle]:
    """Yield the good puzzles from a position.

    Some first move must be wrong, and there must be few answers. No answer may be just to uncover
    the goal's suit. One must need no card taken back, and no other place than a tap chooses.
    """
    finder = RouteFinder(start, taps)
    goals = finder.goals(min(100 * 3**taps, _MAX_SEARCH_EDGES))
    if not goals or finder.positions_seen < _MIN_POSITIONS_PER_TAP * taps:
        return
    for goal in goals:
        if start.order(goal) > 1 and card_at(start.order(goal) - 1, goal.suit, start.base) in goals:
            continue  # It goes home in the same tap as the card one rank lower.
        routes = finder.routes(goal, _MAX_ROUTE_EDGES)
        if (
            routes
            and len(routes[0]) < sum(not start.is_home(move.card) for move in all_choices(start))
            and _count_answers(routes) <= 1 + taps // _TAPS_PER_EXTRA_ANSWER
            and not finder.one_tap_line(routes, partial(_is_in_goals_way, goal))
            and (line := finder.one_tap_line(routes, lambda now, card: not now.is_home(card)))
        ):
            yield Puzzle(start, goal, line)


def _is_in_goals_way(goal: Card, position: Position, card: Card) -> bool:
    """Whether the card's pile or cell holds the goal or a lower card of its suit."""
    if position.is_home(card):
        return False
    pile = next((pile for pile in position.piles if card in pile), (card,))
    return any(
        other.suit == goal.suit and position.order(other) <= position.order(goal) for other in pile
    )


def _checked(puzzle: Puzzle) -> Puzzle:
    history = History(puzzle.position)
    for move in puzzle.line:
        history = history.play(move, autoplay=True)
    if history.previous.is_home(puzzle.goal) or not history.position.is_home(puzzle.goal):
        raise AssertionError("the puzzle's line does not end by sending its goal home")
    return puzzle

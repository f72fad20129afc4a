"""Finds good puzzles among the positions of won games."""

from collections.abc import Iterator
from functools import partial
from random import Random

from winery.engine.autoplay import safe_moves
from winery.engine.cards import Card, card_at
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.puzzles import LENGTHS, Puzzle, require_puzzles
from winery.engine.rules import Rules
from winery.engine.taps import all_choices
from winery.solver.kernel.puzzles.route_finder import RouteFinder, count_answers
from winery.solver.kernel.solving import solve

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
    """The first good puzzle of this length in the order that the seed gives."""
    if taps not in LENGTHS:
        raise ValueError(f"a puzzle takes {LENGTHS[0]} to {LENGTHS[-1]} taps, not {taps}")
    require_puzzles(rules)
    starts = _starts(rules, Random(f"{rules.id} {taps} {seed}"))
    return _checked(next(puzzle for start in starts for puzzle in _puzzles(start, taps)))


def _starts(rules: Rules, random: Random) -> Iterator[Position]:
    """Positions from the middle of winning lines, with nothing for autoplay to do."""
    while True:
        position = deal(rules, random.randint(1, LAST_DEAL))
        line = solve(position, _SOLVING_BUDGET).line
        lengths = range(_OPENING_MOVES, len(line) - _CLOSING_MOVES)
        for length in random.sample(lengths, min(len(lengths), _TRIES_PER_DEAL)):
            start = position.after(line[:length])
            if position.cards_home < start.cards_home <= _MAX_CARDS_HOME and not safe_moves(start):
                yield start


def _puzzles(start: Position, taps: int) -> Iterator[Puzzle]:
    """The good puzzles from a position.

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
            and count_answers(routes) <= 1 + taps // _TAPS_PER_EXTRA_ANSWER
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

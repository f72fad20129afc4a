"""Reviews a finished game: the move that lost it, or the moves that lengthened a win."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heapify, heappop, heappush
from itertools import accumulate

from winery.engine.autoplay import is_safe
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.solver.answers import Detour, Slip, Solution, Verdict
from winery.solver.placements import (
    LineBuilder,
    Placement,
    Placements,
    adapt_win,
    placement_of,
    placements_of,
    supports_of,
)
from winery.solver.rule_kinds import is_plain

Improve = Callable[[Position, tuple[Move, ...]], tuple[Move, ...]]
"""Given a position and a win from it, it returns that win or a shorter one."""

_FIRST_SEARCHES = 30
_EXTRA_SEARCHES = 50


def locate_slip(
    history: History, judge: Callable[[Position], Verdict], advise: Callable[[Position], Solution]
) -> Slip:
    """The move that lost a game. No move makes a lost position winnable, so bisection works."""
    moves, positions = history.moves, _every_position(history)
    good, bad, exact = -1, len(moves), True
    while bad - good > 1:
        middle = (good + bad) // 2
        verdict = judge(positions[middle])
        if verdict is Verdict.WINNABLE:
            good = middle
        else:
            bad, exact = middle, verdict is Verdict.LOST
    if good < 0:
        return Slip(None, exact)
    line = advise(positions[good]).line
    # Where the search gave up, the win may show that the move played did no harm after all.
    while not exact and good + 1 < len(moves) and is_plain(history.start.rules):
        here, win = positions[good], placements_of(positions[good], line)
        adapted = adapt_win(here.rules, supports_of(here), win, placement_of(here, moves[good]))
        if adapted is None:
            break
        good, line = good + 1, LineBuilder().moves(positions[good + 1], adapted)
    exact = exact or (good >= bad and judge(positions[good + 1]) is Verdict.LOST)
    turn, within = _turns_of_moves(history)[good]
    return Slip(turn, exact, history.turns[turn][:within] + line, within)


def locate_detours(history: History, par: tuple[Move, ...], improve: Improve) -> list[Detour]:
    """The moves that made a win longer than it had to be.

    A move's cost is one, plus the shortest win known after it, less the shortest known before it.
    So the costs add up to all the moves that could have been saved.
    """
    moves, positions = history.moves, _every_position(history)
    wins = _ShortestWins(positions, moves, improve)
    if par:
        wins.keep_if_shorter(wins.path[0], placements_of(history.start, par))
    choices = [at for at, move in enumerate(moves) if not _is_safe_move(positions[at], move)]
    nodes = list(dict.fromkeys(wins.path[at] for at in choices))
    for node in reversed(nodes[:: len(nodes) // _FIRST_SEARCHES + 1]):
        wins.propagate(wins.search(node), forward=False)
    wins.propagate(range(len(wins.best)))
    # A move may look costly only because no search started just after it, so run those searches.
    for _ in range(_EXTRA_SEARCHES):
        unchecked = (at for at in range(len(moves)) if wins.path[at + 1] not in wins.searched)
        costliest = max(unchecked, key=wins.cost, default=None)
        if costliest is None or not wins.cost(costliest):
            break
        wins.propagate(wins.search(wins.path[costliest + 1]))
    found, turns = [], _turns_of_moves(history)
    for at in filter(wins.cost, choices):
        line = wins.lines.moves(positions[at], wins.best[wins.path[at]])
        turn, within = turns[at]
        found.append(Detour(turn, wins.cost(at), line[0], line, within))
    return found


def _every_position(history: History) -> list[Position]:
    """The deal, then the position after each move. `History.positions` has one for each turn."""
    return list(accumulate(([m] for m in history.moves), Position.after, initial=history.start))


def _turns_of_moves(history: History) -> list[tuple[int, int]]:
    """For each move, its turn and how many moves of that turn came before it."""
    return [(turn, at) for turn, moves in enumerate(history.turns) for at in range(len(moves))]


def _is_safe_move(position: Position, move: Move) -> bool:
    return move.to == HOME and is_safe(position, move.card)


class _ShortestWins:
    """The shortest win known from each node: a position played, whatever its order of piles."""

    def __init__(
        self, positions: list[Position], moves: tuple[Move, ...], improve: Improve
    ) -> None:
        supports = list(map(supports_of, positions))
        examples = dict(zip(supports, positions, strict=True))
        nodes = {one: node for node, one in enumerate(examples)}
        self._supports, self._positions = list(examples), list(examples.values())
        self._improve, self._rules = improve, positions[0].rules
        self._moves_from: dict[int, dict[int, Placement]] = defaultdict(dict)
        self._moves_into: dict[int, dict[int, Placement]] = defaultdict(dict)
        self.path = [nodes[one] for one in supports]
        """The node before each move, and after the last."""
        self.best: dict[int, Placements] = {self.path[-1]: ()}
        self.searched: set[int] = set()
        self.lines = LineBuilder()
        for at, move in enumerate(moves):
            before, after = self.path[at : at + 2]
            if before != after:
                placement = placement_of(positions[at], move)
                self._moves_from[before][after] = self._moves_into[after][before] = placement
        self.propagate(self.path[-1:], forward=False)

    def cost(self, at: int) -> int:
        return 1 + len(self.best[self.path[at + 1]]) - len(self.best[self.path[at]])

    def keep_if_shorter(self, node: int, win: Placements | None) -> bool:
        if win is None or (node in self.best and len(self.best[node]) <= len(win)):
            return False
        self.best[node] = win
        return True

    def search(self, node: int) -> list[int]:
        """Search from a node. Return it in a list for `propagate` if its win got shorter."""
        self.searched.add(node)
        position = self._positions[node]
        line = self._improve(position, self.lines.moves(position, self.best[node]))
        return [node] if self.keep_if_shorter(node, placements_of(position, line)) else []

    def propagate(self, nodes: Iterable[int], *, forward: bool = True) -> None:
        """Pass the wins from these nodes to their neighbours, for as long as that shortens any.

        Passing wins forward keeps a move from being blamed only for coming in another order.
        """
        queue = [(len(self.best[node]), node) for node in nodes]
        heapify(queue)
        while queue:
            length, node = heappop(queue)
            win = self.best[node]
            if length > len(win):
                continue
            for before, placement in self._moves_into[node].items():
                if self.keep_if_shorter(before, (placement, *win)):
                    heappush(queue, (length + 1, before))
            for after, placement in self._moves_from[node].items() if forward else ():
                if len(self.best[after]) >= length:
                    adapted = adapt_win(self._rules, self._supports[node], win, placement)
                    if self.keep_if_shorter(after, adapted):
                        heappush(queue, (len(self.best[after]), after))

"""Reviews a finished game: the move that lost it, or the moves that lengthened a win."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heapify, heappop, heappush
from itertools import accumulate

from winery.engine.autoplay import is_safe
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.taps import choices_at
from winery.solver.answers import Detour, Fork, Moment, Slip, Solution, Verdict
from winery.solver.placements import (
    LineBuilder,
    Placement,
    Placements,
    Supports,
    adapt_win,
    placement_of,
    placements_of,
    supports_of,
)

Judge = Callable[[Position], Verdict]
Improve = Callable[[Position, tuple[Move, ...]], tuple[Move, ...]]
"""Given a position and a win from it, it returns that win or a shorter one."""

_FIRST_SEARCHES = 30
_EXTRA_SEARCHES = 50


def locate_slip(
    history: History, judge: Judge, advise: Callable[[Position], Solution], glance: Judge
) -> Slip:
    """Find the move that lost a game by bisection, as no move makes a lost game winnable.

    `glance` does the bisecting. The slower `judge` checks the position after the last win found.
    """
    moves, positions = history.moves, _every_position(history)

    def is_not_won(position: Position) -> bool:
        return glance(position) is not Verdict.WINNABLE

    bad = 0
    while (bad := bisect_left(positions, True, bad, len(moves), key=is_not_won)) < len(moves):
        if (verdict := judge(positions[bad])) is not Verdict.WINNABLE:
            break
        bad += 1
    good, exact = bad - 1, bad == len(moves) or verdict is Verdict.LOST
    if good < 0:
        return Slip(None, exact)
    line = advise(positions[good]).line
    # Where the search gave up, the win may show that the move played did no harm after all.
    while not exact and good + 1 < len(moves):
        here, win = positions[good], placements_of(positions[good], line)
        adapted = adapt_win(here.rules, supports_of(here), win, placement_of(here, moves[good]))
        if adapted is None:
            break
        good, line = good + 1, LineBuilder().moves(positions[good + 1], adapted)
    exact = exact or (good >= bad and judge(positions[good + 1]) is Verdict.LOST)
    turn, within = [(n, at) for n, one in enumerate(history.turns) for at in range(len(one))][good]
    return Slip(turn, exact, history.turns[turn][:within] + line, within)


def locate_detours(history: History, par: tuple[Move, ...], improve: Improve) -> list[Detour]:
    """Return the moves that made a win longer than it had to be.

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
    return [
        Detour(at, wins.cost(at), wins.lines.moves(positions[at], wins.best[wins.path[at]]))
        for at in filter(wins.cost, choices)
    ]


def _every_position(history: History) -> list[Position]:
    """Return the deal, then the position after each move, and not only after each turn."""
    return list(accumulate(([m] for m in history.moves), Position.after, initial=history.start))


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


Prove = Callable[[Position, tuple[Move, ...]], Solution]
"""Given a position and a win from it, it returns the shortest win if it can prove that."""

_MOST_CHECKED, _MOST_KEPT = 6, 3


def check_costliest(history: History, detours: list[Detour], prove: Prove) -> list[Moment]:
    """Return the costliest detours that the proof does not clear, in the order played.

    Earlier positions are harder to prove, so it works backwards until a proof reaches its limit.
    """
    by_move = {one.at: one for one in detours}
    costliest = sorted(by_move, key=lambda at: -by_move[at].extra)[:_MOST_CHECKED]
    moments, can_prove = [], True
    for at in sorted(costliest, reverse=True):
        proved = _proved(history, by_move, at, prove) if can_prove else None
        can_prove = proved is not None
        moments.append(proved or Moment(at, by_move[at].line))

    def weight(moment: Moment) -> float:
        """Return the saving, or half of an unproved estimate, which is often too high."""
        return by_move[moment.at].extra / 2 if moment.saving is None else moment.saving

    kept = sorted(filter(weight, reversed(moments)), key=weight, reverse=True)[:_MOST_KEPT]
    return sorted(kept, key=lambda moment: moment.at)


def _proved(history: History, detours: dict[int, Detour], at: int, prove: Prove) -> Moment | None:
    """Return the move's true cost, which may be 0. None if either proof reaches its limit."""
    moves = history.moves
    position = history.start.after(moves[:at])
    following = min((later for later in detours if later > at), default=len(moves))
    rest = moves[at + 1 : following] + (detours[following].line if following in detours else ())
    after = prove(position.play(moves[at]), rest)
    if after.proved_shortest and (before := prove(position, detours[at].line)).proved_shortest:
        return Moment(at, before.line, 1 + len(after.line) - len(before.line))
    return None


class _Undecided(Exception):
    """A search reached its limit."""


def locate_fork(history: History, judge: Judge) -> Fork | None:
    """Return the position in which a game was lost, with a verdict on every move in it.

    It is None if no move lost the game, if any verdict is unknown, or if no single tap saves it.
    A choice that depends on unseen cards, or that comes before the base is chosen, is no puzzle.
    """
    verdicts: dict[Supports, Verdict] = {}

    def is_lost(position: Position) -> bool:
        if (key := supports_of(position)) not in verdicts:
            verdicts[key] = judge(position)
        if verdicts[key] is Verdict.UNKNOWN:
            raise _Undecided
        return verdicts[key] is Verdict.LOST

    try:
        return _fork(history, is_lost)
    except _Undecided:
        return None


def _fork(history: History, is_lost: Callable[[Position], bool]) -> Fork | None:
    start, moves = history.start, history.moves
    if not start.rules.is_open or not is_lost(history.position) or is_lost(start):
        return None
    at = bisect_left(range(len(moves)), True, key=lambda n: is_lost(start.after(moves[: n + 1])))
    position = start.after(moves[:at])
    if not position.has_base:
        return None
    losing = tuple(move for move in position.legal_moves() if is_lost(position.play(move)))
    taps = (move for place in position.places for move in choices_at(position, place)[:1])
    answer = next((move for move in taps if move not in losing), None)
    return Fork(position, moves[at], answer, losing) if answer else None

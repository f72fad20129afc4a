"""The search for games, such as Klondike, in which runs of alternate colours move as one.

*Twins* are the two cards of one rank and colour. A run on one can move to the other whenever that
is uncovered, so it never matters which of the two it is on. All that matters is whether a pair of
twins has more cards in runs than there are cards built on them, in which case the pair is *open*.

A state has the sets `dealt | home`, `on_table | home`, `stock` and `in_runs`. The last is every
card in the run at the top of a pile. A run's deepest card is `on_table`, or else lies as `dealt`.

It skips only moves that cannot lose a win. A safe card goes home at once and is never taken back.
And since every card of the stock can be reached at any time, a card's leaving it can always be put
off until the move that needs it. So stock cards move only as part of such a move.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK, Card, Suit
from winery.engine.moves import PILES, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, landing
from winery.solver.kernel import bits, nodes
from winery.solver.kernel.bits import EVERY_CARD, Int64s, State
from winery.solver.kernel.compiling import bit_count, compiled, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.encoding import draws_for, kernel_autoplay
from winery.solver.kernel.memory import MAX_POSITIONS, path_to, run_search, shared_memory
from winery.solver.kernel.nodes import COST, MOVE, NEXT, NO_NODE, PARENT, STOP, Memory
from winery.solver.placements import CARD_NUMBERS

DEALT, TABLE, STOCK, IN_RUNS = range(4)
BUILT = 1
"""The code of a move onto a card."""
KINGS = 15 << 48
IMPOSSIBLE = -1

# The columns of `uncovers`: what a dealt card's leaving adds to these three sets of a state.
NEW_DEALT, NEW_TABLE, NEW_IN_RUNS = range(3)


@inlined
def home_of(state: State) -> int:
    return state[DEALT] & state[TABLE]


@inlined
def twins(cards: int) -> int:
    return bits.swap_adjacent_suits(bits.swap_distant_suits(cards))


@inlined
def open_cards(state: State) -> int:
    """Return both cards of each open pair."""
    in_runs = state[IN_RUNS]
    built_on = bits.swap_adjacent_suits(in_runs & ~state[DEALT] & ~state[TABLE]) << 4
    one_spare = (in_runs | twins(in_runs)) & ~(built_on | twins(built_on))
    return one_spare | in_runs & twins(in_runs) & ~(built_on & twins(built_on))


@inlined
def stock_to_open(state: State, is_open: int, card: int, has_space: bool) -> int:
    """Return the stock's cards that open this card's pair, built from an open pair or a space.

    One card of each rank is needed. It is `IMPOSSIBLE` if the stock lacks some rank.
    """
    cards = 0
    while not is_open >> card & 1:
        pair = state[STOCK] & (1 << card | 1 << (card ^ 3))
        if not pair or (pair & KINGS and not has_space):
            return IMPOSSIBLE
        cards |= pair
        if pair & KINGS:
            break
        card = card + 4 ^ 1
    return cards


@inlined
def after_building(state: State, from_stock: int) -> State:
    """Return the state once these cards of the stock are in the piles."""
    dealt, table, stock, in_runs = state
    return dealt, table | from_stock & KINGS, stock & ~from_stock, in_runs | from_stock


@inlined
def _after_move(uncovers: Int64s, state: State, card: int, code: int) -> State:
    """Move a card. If it goes home, so do any lower cards of its suit that are in the stock."""
    bit = 1 << card
    dealt, table, stock, in_runs = state
    if dealt & ~table & bit:
        row = uncovers[unsigned(card)]
        dealt, table = dealt | row[NEW_DEALT], table | row[NEW_TABLE]
        in_runs |= row[NEW_IN_RUNS]
    if code == bits.AT_HOME:
        home = bits.CLUBS << (card & 3) & 2 * bit - 1
        return dealt | home, table | home, stock & ~home, in_runs & ~home
    return dealt & ~bit, table & ~bit | bit * (code == bits.ON_TABLE), stock, in_runs | bit


@inlined
def _after_autoplay(uncovers: Int64s, state: State) -> State:
    while True:
        home, free = home_of(state), state[IN_RUNS] & open_cards(state) | state[STOCK]
        safe = free & bits.needed_next(home) & bits.safe_building_down(home, False)
        if not safe:
            return state
        state = _after_move(uncovers, state, lowest_bit(safe), bits.AT_HOME)


@inlined
def next_home_beyond_stock(state: State) -> int:
    """Return, for each suit, the lowest card that is neither home nor in the stock."""
    cards, others = 0, EVERY_CARD & ~home_of(state) & ~state[STOCK]
    for suit in range(4):
        of_suit = others & bits.CLUBS << suit
        cards |= of_suit & -of_suit
    return cards


FROM_STOCK_LOW, FROM_STOCK_HIGH = 4, 5
"""The columns of `Memory.details` with the two halves of the set of stock cards built first."""
HALF = 26
_PRIORITIES = 4096


class RunsGame(NamedTuple):
    piles: int
    takes_back: bool
    refilling: int
    """The cards that an empty pile takes."""
    refills_with_runs: bool
    uncovers: Int64s


class RunWeights(NamedTuple):
    buried: int
    """For each card that is under a pile's run."""
    not_home: int
    move: int
    """For each move so far that did not go home."""


@inlined
def _list_moves(game: RunsGame, state: State, moves: Int64s) -> int:
    """Fill `moves` with pairs of a move and what `stock_to_open` gives for it. Return how many."""
    home, is_open, in_runs = home_of(state), open_cards(state), state[IN_RUNS]
    deepest = state[DEALT] ^ state[TABLE]  # Of each pile's run.
    has_space = bit_count(deepest) < game.piles
    returnable = bits.foundation_tops(home) * game.takes_back
    taken_back = returnable & ~bits.safe_building_down(home, False)
    movable = in_runs & (EVERY_CARD if game.refills_with_runs else is_open) & ~state[TABLE]
    total = 0
    for code, cards in (
        (bits.ON_TABLE, (movable | taken_back) & game.refilling * has_space),
        (BUILT, (deepest | taken_back) & ~KINGS),
        (bits.AT_HOME, in_runs & next_home_beyond_stock(state)),
    ):
        for card in each(cards):
            wanted = card + 4 ^ 1 if code == BUILT else card
            options = stock_to_open(state, is_open, wanted, has_space) * (code != bits.ON_TABLE)
            if options != IMPOSSIBLE:
                moves[unsigned(2 * total)] = 8 * card + code
                moves[unsigned(2 * total + 1)] = options
                total += 1
    return total


@inlined
def _priority(weights: RunWeights, state: State, cost: int) -> int:
    not_home = EVERY_CARD & ~home_of(state)
    buried = bit_count(not_home & ~state[IN_RUNS] & ~state[STOCK])
    score = weights.buried * buried + weights.not_home * bit_count(not_home) + weights.move * cost
    return min(score, _PRIORITIES - 1)


@compiled
def search(game: RunsGame, start: State, weights: RunWeights, limit: int, memory: Memory) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`."""
    details, queues = memory.details, memory.queue_heads
    for priority in range(_PRIORITIES):
        queues[priority] = NO_NODE
    nodes.store(memory, 0, _after_autoplay(game.uncovers, start), NO_NODE, 0, 0)
    queues[0], best, stored, table_size = 0, 0, 1, 0
    while best < _PRIORITIES:
        node = int(queues[unsigned(best)])
        if node == NO_NODE:
            best += 1
            continue
        queues[unsigned(best)] = details[unsigned(node), NEXT]
        state = nodes.state_at(memory, node)
        if home_of(state) == EVERY_CARD:
            return node
        for at in range(_list_moves(game, state, memory.moves)):
            move, options = memory.moves[unsigned(2 * at)], memory.moves[unsigned(2 * at + 1)]
            # Where the stock has both twins, each is tried: `chosen` runs through the subsets.
            chosen = doubled = options & twins(options) & 3 * bits.CLUBS
            while True:
                if stored >= limit or memory.counters[STOP]:
                    return nodes.GAVE_UP
                from_stock = options & ~twins(chosen) & ~(doubled ^ chosen)
                child = after_building(state, from_stock)
                child = _after_move(game.uncovers, child, move >> 3, move & 7)
                child = _after_autoplay(game.uncovers, child)
                table_size = nodes.grow_table(memory, table_size, stored, 1)
                slot = nodes.find_slot(memory, table_size, child)
                if memory.table[slot] == NO_NODE:
                    cost = details[unsigned(node), COST] + bit_count(from_stock)
                    cost += (move & 7 != bits.AT_HOME) + (home_of(state) >> (move >> 3) & 1)
                    nodes.store(memory, stored, child, node, move, cost)
                    row, priority = details[unsigned(stored)], _priority(weights, child, cost)
                    row[FROM_STOCK_LOW] = from_stock & (1 << HALF) - 1
                    row[FROM_STOCK_HIGH] = from_stock >> HALF
                    row[NEXT], queues[unsigned(priority)] = queues[unsigned(priority)], stored
                    memory.table[slot] = stored
                    stored, best = stored + 1, min(best, priority)
                if not chosen:
                    break
                chosen = chosen - 1 & doubled
    return nodes.EXHAUSTED


_ATTEMPTS = (
    (RunWeights(buried=4, not_home=1, move=2), 20_000),
    (RunWeights(buried=8, not_home=0, move=1), 50_000),
    (RunWeights(buried=3, not_home=2, move=0), MAX_POSITIONS),
)
"""Weights and limits. The first gives the most direct wins, and the last proves most losses."""
_LANDINGS = {bits.AT_HOME: Landing.HOME, bits.ON_TABLE: Landing.EMPTY, BUILT: Landing.BUILD}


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
            if (outcome := run_search(attempt)) != nodes.GAVE_UP:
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
            writer.move(DECK[number], _LANDINGS[code])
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

"""An A* search for the shortest win, over compound moves, guided by `lower_bound`.

A line's *cost* is how many moves it makes beyond the one that each card needs to go home. The
search looks for a win of each cost in turn, the *target*. It stores a position only if a win
through it could cost exactly the target, and expands the parent again for each later target.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.solver.kernel import bits, compounds, nodes
from winery.solver.kernel.bits import EVERY_CARD, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, compiled, inlined, unsigned
from winery.solver.kernel.compounds import PileIndex
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.lower_bound import COLUMNS, BoundBuffers, deadlock_cost, is_cost_within
from winery.solver.kernel.memory import run_search, shared_memory
from winery.solver.kernel.nodes import COST, NEXT, NO_NODE, STOP, STORED, Memory
from winery.solver.placements import CARD_NUMBERS

# This search's own columns of `Memory.details`: a lower bound on how many covering cards must move
# aside, and whether `is_cost_within` is known not to raise it.
_DEADLOCK_COST, _IS_CHECKED = 4, 5
QUEUES_PER_TARGET = 64
"""For one target, the node with the highest cost so far is expanded first."""


class ProofBuffers(NamedTuple):
    bound: BoundBuffers
    piles: PileIndex
    moves: Int64s
    queues: Int64s


@inlined
def _enqueue(queues: Int64s, memory: Memory, node: int, target: int) -> int:
    """Queue a node to be expanded for this target, and return the number of its queue."""
    row = memory.details[unsigned(node)]
    queue = target * QUEUES_PER_TARGET + min(target - int(row[COST]), QUEUES_PER_TARGET - 1)
    row[NEXT], queues[unsigned(queue)] = queues[unsigned(queue)], node
    return queue


@compiled
def prove(
    game: EncodedGame, start: State, bound: int, limit: int, buffers: ProofBuffers, memory: Memory
) -> int:
    """Return the node of the cheapest win that costs less than `bound`, `EXHAUSTED` or `GAVE_UP`.

    It stores at most `limit` positions. `start` must have nothing for autoplay to do.
    """
    details, queues, piles = memory.details, buffers.queues, buffers.piles
    nodes.store(memory, 0, start, NO_NODE, 0, 0)
    details[0, _DEADLOCK_COST], details[0, _IS_CHECKED] = 0, False
    queues[0] = table_size = best = 0
    stored, outcome = 1, nodes.EXHAUSTED
    while best < bound * QUEUES_PER_TARGET:
        node = queues[unsigned(best)]
        if node == NO_NODE:
            best += 1
            continue
        row, target = details[unsigned(node)], best // QUEUES_PER_TARGET
        queues[unsigned(best)] = row[NEXT]
        state, cost, deadlock = nodes.state_at(memory, node), row[COST], row[_DEADLOCK_COST]
        if cost == nodes.SUPERSEDED:
            continue
        home = bits.at_home(state)
        if home == EVERY_CARD or memory.counters[STOP]:
            outcome = node if home == EVERY_CARD else nodes.GAVE_UP
            break
        blockers, covering, unmoved, reachable = compounds.index_piles(game, start, state, piles)
        if target + 1 < bound:
            _enqueue(queues, memory, node, target + 1)
        if not row[_IS_CHECKED]:
            deadlock = target - cost - bit_count(blockers)
            if not is_cost_within(buffers.bound, piles, state, covering, unmoved, deadlock):
                continue
            row[_DEADLOCK_COST], row[_IS_CHECKED] = deadlock, True
        total = compounds.list_moves(game, state, piles, reachable, buffers.moves)
        table_size = nodes.grow_table(memory, table_size, stored, total)
        if stored + total > limit or memory.counters[STOP]:
            outcome = nodes.GAVE_UP
            break
        for at in range(total):
            move = buffers.moves[unsigned(at)]
            card, code, cleared = move >> 3 & 63, move & 7, compounds.cleared_cards(piles, move)
            child_cost = cost + bit_count(cleared) + (code != bits.AT_HOME) + (home >> card & 1)
            moved_aside = cleared | (code != bits.AT_HOME) << card
            least = child_cost + bit_count(blockers & ~moved_aside)
            is_checked = not moved_aside & (covering | home)
            if code < bits.ON_TABLE:
                base = game.under[unsigned(card), unsigned(code)]
                blocks = compounds.is_blocker(card, piles.below[unsigned(base)] | 1 << base)
                least, is_checked = least + blocks, is_checked and blocks
            # Each covering card that moves aside lowers the deadlock cost by at most one.
            child_deadlock = max(deadlock - bit_count(moved_aside & covering), 0)
            if moved_aside & covering & unmoved and least + child_deadlock <= target:
                counted = deadlock_cost(buffers.bound, covering & unmoved & ~moved_aside, home)
                child_deadlock = max(child_deadlock, counted)
            if least + child_deadlock != target:
                continue
            child = compounds.after_move(game, state, cleared, card, code)
            slot = nodes.find_slot(memory, table_size, child)
            known = memory.table[slot]
            if known != NO_NODE:
                if details[unsigned(known), COST] <= child_cost:
                    continue
                details[unsigned(known), COST] = nodes.SUPERSEDED
            nodes.store(memory, stored, child, node, move, child_cost)
            child_row = details[unsigned(stored)]
            child_row[_DEADLOCK_COST], child_row[_IS_CHECKED] = child_deadlock, is_checked
            best = min(best, _enqueue(queues, memory, stored, target))
            memory.table[slot] = stored
            stored += 1
    memory.counters[STORED] = stored
    return outcome


_COST_LIMIT = 256
"""Only wins that cost less than this are looked for."""


class Prover(EncodedPosition):
    """Searches from a position once its safe cards are home. Its lines include those moves."""

    def __init__(self, position: Position) -> None:
        self._autoplayed = safe_moves(position)
        super().__init__(position.after(self._autoplayed))

    def find_shorter(self, moves: int, positions: int) -> int:
        """Return the node of the shortest win of fewer moves, `EXHAUSTED` or `GAVE_UP`."""
        bound = moves - len(self._autoplayed) - (len(DECK) - self.position.cards_home)
        limit, cost = min(positions, len(shared_memory().states)), min(bound, _COST_LIMIT)

        def search(memory: Memory) -> int:
            return prove(self.game, self.start, cost, limit, self._buffers(limit), memory)

        outcome = run_search(search)
        return nodes.GAVE_UP if outcome == nodes.EXHAUSTED and bound > _COST_LIMIT else outcome

    def line(self, node: int) -> tuple[Move, ...]:
        return (*self._autoplayed, *super().line(node))

    def _single_moves(self, position: Position, stored_move: int) -> list[int]:
        deepest, move = divmod(stored_move, 512)
        cleared: list[int] = []
        for pile in position.piles:
            cards = [CARD_NUMBERS[card] for card in reversed(pile)]
            if deepest in cards:
                cleared += cards[: cards.index(deepest) + 1]
            elif move >> 3 in cards:
                cleared += cards[: cards.index(move >> 3)]
        return [*(8 * card + bits.IN_CELL for card in cleared), move]

    def _buffers(self, positions: int) -> ProofBuffers:
        """Lay the buffers over the best-first search's queues, which it resets on each run."""
        free = shared_memory().queue_heads.view(np.int64)

        def take(*shape: int) -> Int64s:
            nonlocal free
            taken, free = free[: prod(shape)], free[prod(shape) :]
            return taken.reshape(shape)

        piles = PileIndex(take(len(DECK)), take(len(DECK)), take(len(DECK)))
        moves, queues = take(compounds.MAX_MOVES), take(_COST_LIMIT * QUEUES_PER_TARGET)
        above_at_start = take(len(DECK))
        cost_stack, check_stack = take(len(DECK) + 1, COLUMNS), take(len(DECK) + 1, COLUMNS)
        # The caches only save time, so their size changes no answer.
        rows = 1 << min(max(positions, 1024), len(free) // (COLUMNS + 4)).bit_length() - 1
        cost_cache, check_cache = take(2 * rows, 2), take(rows, COLUMNS)
        queues[:], cost_cache[:], check_cache[:], above_at_start[:] = -1, 0, 0, 0
        for pile in self.position.piles:
            above = 0
            for card in map(CARD_NUMBERS.__getitem__, reversed(pile)):
                above_at_start[card] = above
                above |= 1 << card
        bound = BoundBuffers(above_at_start, cost_cache, cost_stack, check_cache, check_stack)
        return ProofBuffers(bound, piles, moves, queues)

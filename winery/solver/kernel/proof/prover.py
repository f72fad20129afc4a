"""Runs the search for the shortest win from Python."""

from math import prod

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.solver.kernel.bitboard import IN_CELL, Int64s
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import EXHAUSTED, GAVE_UP, Memory, shared_memory
from winery.solver.kernel.pausing import run_search
from winery.solver.kernel.proof.a_star import QUEUES_PER_TARGET, ProofBuffers, prove
from winery.solver.kernel.proof.compound_moves import MAX_COMPOUND_MOVES, PileIndex
from winery.solver.kernel.proof.lower_bound import COLUMNS, BoundBuffers
from winery.solver.placements import CARD_NUMBERS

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
            return prove(self._game, self._start, cost, limit, self._buffers(limit), memory)

        outcome = run_search(search)
        return GAVE_UP if outcome == EXHAUSTED and bound > _COST_LIMIT else outcome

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
        return [*(8 * card + IN_CELL for card in cleared), move]

    def _buffers(self, positions: int) -> ProofBuffers:
        """They reuse the memory of the best-first search's queues, which it resets on each run."""
        free = shared_memory().queue_heads.view(np.int64)

        def take(*shape: int) -> Int64s:
            nonlocal free
            taken, free = free[: prod(shape)], free[prod(shape) :]
            return taken.reshape(shape)

        piles = PileIndex(take(len(DECK)), take(len(DECK)), take(len(DECK)))
        moves, queues = take(MAX_COMPOUND_MOVES), take(_COST_LIMIT * QUEUES_PER_TARGET)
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

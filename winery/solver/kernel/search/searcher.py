"""Runs the best-first search from Python."""

from functools import partial

from winery.solver.kernel.bitboard import encode_start
from winery.solver.kernel.easier_games.suitless_runs import search_suitless
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import COST, EXPANDED, MAX_POSITIONS, shared_memory
from winery.solver.kernel.pausing import run_search
from winery.solver.kernel.search.best_first import MAX_POSITIONS_IF_PRUNING, Limits, search
from winery.solver.kernel.search.heuristic import Weights
from winery.solver.kernel.search.replay import checked_line

HAS_MEMORY_TO_PRUNE = MAX_POSITIONS > 2 * MAX_POSITIONS_IF_PRUNING


class Searcher(EncodedPosition):
    def run(self, weights: Weights, limits: Limits) -> int:
        """Return a won node to give to `line`, `EXHAUSTED` or `GAVE_UP`."""
        assert HAS_MEMORY_TO_PRUNE or not limits.prune_lost
        assert limits.positions <= (
            MAX_POSITIONS_IF_PRUNING if limits.prune_lost else MAX_POSITIONS
        )
        return run_search(partial(search, self._game, self._start, weights, limits))

    def run_suitless(self, positions: int) -> int:
        """Return `EXHAUSTED` or `GAVE_UP`. Only for games with no cells that build in any suit."""
        assert positions <= MAX_POSITIONS
        return run_search(partial(search_suitless, self._game, self._start, positions))

    def wrong_turns(self, outcome: int) -> int:
        """How many of the positions that the search expanded are not on its winning line."""
        return int(shared_memory().counters[EXPANDED]) - len(self._path_to(max(outcome, 0)))

    def cost(self, node: int) -> int:
        return int(shared_memory().details[node, COST])

    def start_from(self, cards: bytes, heights: bytes) -> None:
        """Search another deal of a plain game. Only `checked_line` can then write its win."""
        self._start = encode_start(self._game, cards, heights, 0)

    def checked_line(self, cards: bytes, heights: bytes, node: int) -> str:
        return checked_line(self.position.rules, self._game, cards, heights, node)

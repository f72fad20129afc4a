"""Converts the engine's positions to the kernel's numbers, and the kernel's moves back."""

from functools import cache
from itertools import chain

import numpy as np

from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.engine.rules import Building, Rules
from winery.engine.taps import Landing, landing
from winery.solver.kernel import bitboard
from winery.solver.kernel.bitboard import EncodedGame, Int64s
from winery.solver.kernel.memory import MOVE, PARENT, STORED, raise_if_interrupted, shared_memory
from winery.solver.placements import CARD_NUMBERS

_BUILDINGS = {
    Building.IN_SUIT: bitboard.IN_SUIT,
    Building.ALTERNATE_COLOURS: bitboard.ALTERNATE_COLOURS,
    Building.ANY_SUIT: bitboard.ANY_SUIT,
}
_EMPTY_PLACES = {bitboard.ON_TABLE: Landing.EMPTY, bitboard.IN_CELL: Landing.CELL}


@cache
def _building_tables(rules: Rules) -> tuple[Int64s, Int64s]:
    """`EncodedGame.bases`, and `EncodedGame.under` for every code but `AS_AT_START`."""
    bases = [sorted(CARD_NUMBERS[base] for base in rules.bases[card]) for card in DECK]
    under = np.full((len(DECK), 8), bitboard.NO_CARD, np.int64)
    for card, its in enumerate(bases):
        under[card, 1 : 1 + len(its)] = its
    return np.array([sum(1 << base for base in its) for its in bases], np.int64), under


class EncodedPosition:
    """A position to search from. Searches share one memory, so each overwrites the last's nodes."""

    def __init__(self, position: Position) -> None:
        raise_if_interrupted()
        self.position, rules = position, position.rules
        bases, under = _building_tables(rules)
        self._game = EncodedGame(
            rules.piles,
            rules.cells,
            _BUILDINGS[rules.building],
            rules.refills,
            rules.takes_back,
            bases,
            under.copy(),
            np.zeros(len(DECK), np.int64),
        )
        cards = chain(*position.piles, filter(None, position.cells))
        numbers, heights = map(CARD_NUMBERS.__getitem__, cards), map(len, position.piles)
        self._start = bitboard.encode_start(self._game, bytes(numbers), bytes(heights))

    @property
    def positions_seen(self) -> int:
        return int(shared_memory().counters[STORED])

    def line(self, node: int) -> tuple[Move, ...]:
        """The moves to a won node. The engine plays each, so a wrong line raises."""
        line = safe_moves(self.position)
        position = self.position.after(line)
        for stored_move in self._path_to(node):
            for move in self._single_moves(position, stored_move):
                line.append(self._decode(position, move))
                position = position.play(line[-1])
            automatic = safe_moves(position)
            position = position.after(automatic)
            line += automatic
        if not position.is_won:
            raise AssertionError("the search's line does not win")
        return tuple(line)

    def _path_to(self, node: int) -> list[int]:
        """The stored moves that lead to a node. Autoplay's moves are not stored."""
        detail, path = shared_memory().details.item, []
        while node:
            path.append(detail(node, MOVE))
            node = detail(node, PARENT)
        return path[::-1]

    def _single_moves(self, position: Position, stored_move: int) -> list[int]:
        """Overridden by a search that stores several moves as one."""
        return [stored_move]

    def _decode(self, position: Position, move: int) -> Move:
        card, code = divmod(move, 8)
        if code == bitboard.AT_HOME:
            return Move(DECK[card], HOME)
        if code in _EMPTY_PLACES:
            places = (to for to in position.places if landing(position, to) is _EMPTY_PLACES[code])
            return Move(DECK[card], next(to for to in places if position.tops[to] is None))
        return Move(DECK[card], position.place_of(DECK[self._game.under[card, code]]))

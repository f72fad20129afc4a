"""Converts the engine's positions to the kernel's numbers, and the kernel's moves back."""

from functools import cache, reduce
from itertools import chain

import numpy as np

from winery.engine.autoplay import is_safe, safe_moves
from winery.engine.cards import DECK, KING, Card, Suit, card_at
from winery.engine.moves import DRAW, Move
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.kernel import bits
from winery.solver.kernel.bits import NO_CARD, EncodedGame, ExtendedGame, Int64s
from winery.solver.kernel.memory import path_to, shared_memory
from winery.solver.kernel.nodes import MOVE, STORED
from winery.solver.kernel.rules import encode_rules
from winery.solver.placements import CARD_NUMBERS, CELL, FOUNDATION, TABLE, move_of
from winery.solver.rule_kinds import is_plain


def draws_for(position: Position, card: Card) -> list[Move]:
    """Return the draws that reach a card, with autoplay between them. The kernel stores none."""
    moves: list[Move] = []
    while card in position.stock or card in position.waste[:-1]:
        position = position.play(DRAW)
        position = position.after(automatic := safe_moves(position))
        moves += [DRAW, *automatic]
    return moves


def kernel_autoplay(position: Position) -> list[Move]:
    """Return the moves of the engine's autoplay, and the draws that reach a stock's safe cards."""
    moves = safe_moves(position)
    while position.rules.stock:
        now = position.after(moves)
        safe = next((card for card in (*now.stock, *now.waste) if is_safe(now, card)), None)
        if not (safe and (draws := draws_for(now, safe))):
            break
        moves += draws
    return moves


_RESTS = {bits.ON_TABLE: TABLE, bits.IN_CELL: CELL, bits.AT_HOME: FOUNDATION}


@cache
def card_numbers(base: int) -> dict[Card, int]:
    """Return the kernel's number for each card, in order of those numbers."""
    cards = (card_at(order, suit, base) for order in range(1, KING + 1) for suit in Suit)
    return {card: number for number, card in enumerate(cards)}


@cache
def _building_tables(rules: Rules, base_rank: int) -> tuple[Int64s, Int64s]:
    """Return `EncodedGame.bases`, and `EncodedGame.under` for every code but `AS_AT_START`."""
    numbers = card_numbers(base_rank)
    bases = [sorted(numbers[base] for base in rules.bases[card]) for card in numbers]
    under = np.full((len(DECK), 8), NO_CARD, np.int64)
    for card, its in enumerate(bases):
        under[card, 1 : 1 + len(its)] = its
    return np.array([sum(1 << base for base in its) for its in bases], np.int64), under


def layout(position: Position) -> tuple[bytes, bytes]:
    """Return the `cards` and `heights` that `encode_start` takes."""
    cards = chain(*position.piles, filter(None, position.cells), position.stock, position.waste)
    numbers = card_numbers(position.base)
    return bytes(map(numbers.__getitem__, cards)), bytes(map(len, position.piles))


class EncodedPosition:
    """A position to search from. Searches share one memory, so each overwrites the last's nodes.

    If it has no base yet, the search allows only the rank in its `base`.
    """

    def __init__(self, position: Position) -> None:
        self.position, rules = position, position.rules
        self._numbers = numbers = card_numbers(position.base)
        bases, under = _building_tables(rules, position.base)
        plain = is_plain(rules)
        self.game = (EncodedGame if plain else ExtendedGame)(
            rules.piles,
            rules.cells * rules.refills_cells,
            bits.BUILDINGS.index(rules.building.name),
            rules.refills,
            rules.takes_back,
            bases,
            under.copy(),
            np.zeros(len(DECK), np.int64),
            np.array([] if plain else encode_rules(position, numbers), np.int64),
        )
        face_down = sum(1 << numbers[card] for card in position.face_down)
        self.start = bits.encode_start(self.game, *layout(position), face_down)

    @property
    def positions_seen(self) -> int:
        return int(shared_memory().counters[STORED])

    def line(self, node: int) -> tuple[Move, ...]:
        """Return the moves to a won node. The engine plays each, so a wrong line raises."""
        line = kernel_autoplay(self.position)
        position = self.position.after(line)
        for step in path_to(node):
            for move in self._single_moves(position, shared_memory().details.item(step, MOVE)):
                line += (moves := self._with_draws(position, move))
                position = reduce(Position.play, moves, position)
            automatic = kernel_autoplay(position)
            position = position.after(automatic)
            line += automatic
        if not position.is_won:
            raise AssertionError("the search's line does not win")
        return tuple(line)

    def _single_moves(self, position: Position, stored_move: int) -> list[int]:
        """Split a stored move, for a search that stores several moves as one."""
        return [stored_move]

    def _cards_in(self, cards: int) -> list[Card]:
        return [card for card, number in self._numbers.items() if cards >> number & 1]

    def _with_draws(self, position: Position, move: int) -> list[Move]:
        decoded = self._decode(position, move)
        return [*draws_for(position, decoded.card), decoded]

    def _decode(self, position: Position, move: int) -> Move:
        (card, code), deck = divmod(move, 8), list(self._numbers)
        onto = _RESTS.get(code) or CARD_NUMBERS[deck[self.game.under[card, code]]]
        return move_of(position, (CARD_NUMBERS[deck[card]], onto))

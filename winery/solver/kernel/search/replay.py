"""A quick replacement for `Searcher.line`, for solving a range of deals.

Making a `Position` for every move would take twenty times as long as the search. Every move is
still checked, against the engine's `Rules` and not the kernel's copy of them.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from winery.engine.autoplay import is_safe
from winery.engine.cards import DECK, Card
from winery.engine.moves import HOME, Move, Place
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.kernel.bitboard import AT_HOME, IN_CELL, ON_TABLE

ReplayMove = tuple[int, int, int]
"""A card's number, its new code, and the number of the card that it is built on, if any."""


@cache
def _moves_to(place: Place) -> dict[Card, Move]:
    """Lines that share their `Move` objects are quick to pickle."""
    return {card: Move(card, place) for card in DECK}


@lru_cache(maxsize=4)
def _safe_cache(_rules: Rules) -> dict[tuple[int, ...], list[Card]]:
    """A cache of the safe cards, lowest first, for each state of the foundations."""
    return {}


class _Board:
    def __init__(self, position: Position) -> None:
        self._rules = position.rules
        self._piles = [list(pile) for pile in position.piles]
        self._cells = [[card] if card else [] for card in position.cells]
        self._stacks = self._piles + self._cells
        self._slots = {card: slot for slot, stack in enumerate(self._stacks) for card in stack}
        self._moves_to = list(map(_moves_to, position.places))
        self._moves_home = _moves_to(HOME)
        self._foundations = list(position.foundations)
        self._safe_cache = _safe_cache(position.rules)
        self._safe = self._safe_cards()
        self.line: list[Move] = []

    @property
    def is_won(self) -> bool:
        return not self._slots

    def play(self, card: Card, code: int, base: int) -> None:
        rules = self._rules
        if code == AT_HOME:
            _require(card.rank == self._foundations[card.suit] + 1)
            self._lift(card)
            self._put_home(card)
            return
        if code == IN_CELL:
            _require([] in self._cells)
            slot = len(self._piles) + self._cells.index([])
        elif code == ON_TABLE:
            _require(rules.refills and [] in self._piles)
            slot = self._piles.index([])
        else:
            slot = self._slots.get(onto := DECK[base], len(self._piles))
            _require(slot < len(self._piles) and self._piles[slot][-1] == onto)
            _require(onto in rules.bases[card])
        self._lift(card)
        self._stacks[slot].append(card)
        self._slots[card] = slot
        self.line.append(self._moves_to[slot][card])

    def autoplay(self) -> None:
        stacks, slots = self._stacks, self._slots
        while True:
            for card in self._safe:
                if stacks[slots[card]][-1] == card:
                    stacks[slots.pop(card)].pop()
                    self._put_home(card)
                    break
            else:
                return

    def _lift(self, card: Card) -> None:
        if card in self._slots:
            _require(self._stacks[self._slots.pop(card)].pop() == card)
        else:
            _require(self._rules.takes_back and card.rank == self._foundations[card.suit])
            self._foundations[card.suit] -= 1
            self._safe = self._safe_cards()

    def _put_home(self, card: Card) -> None:
        self._foundations[card.suit] += 1
        self._safe = self._safe_cards()
        self.line.append(self._moves_home[card])

    def _safe_cards(self) -> list[Card]:
        foundations = tuple(self._foundations)
        if (safe := self._safe_cache.get(foundations)) is None:
            bare = Position(self._rules, (), (), foundations)
            numbers = sorted(4 * rank + suit for suit, rank in enumerate(foundations))
            needed = (DECK[number] for number in numbers if number < len(DECK))
            safe = self._safe_cache[foundations] = [card for card in needed if is_safe(bare, card)]
        return safe


def _require(condition: bool) -> None:
    if not condition:
        raise AssertionError("the search's line does not win")


def replay(position: Position, moves: Iterable[ReplayMove]) -> tuple[Move, ...]:
    """The whole line, with autoplay's moves. Raises unless the moves are legal and win."""
    board = _Board(position)
    board.autoplay()
    for card, code, base in moves:
        board.play(DECK[card], code, base)
        board.autoplay()
    _require(board.is_won)
    return tuple(board.line)

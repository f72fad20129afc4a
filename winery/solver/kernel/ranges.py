"""Decides many numbered deals, with as little Python as possible for each."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from winery.engine.cards import DECK
from winery.engine.deals import deal, lay_out
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.answers import Decided, Solution, Verdict
from winery.solver.kernel.search.searcher import Searcher
from winery.solver.kernel.solving import decide, solve, verdict_of
from winery.solver.placements import CARD_NUMBERS
from winery.solver.rule_kinds import is_plain


def solve_deals(rules: Rules, numbers: Iterable[int]) -> list[Solution]:
    """What `solve` gives for each numbered deal."""
    return [
        Solution(Verdict(verdict), read_printed_moves(line), seconds=seconds)
        for verdict, line, seconds in decide_deals(rules, numbers)
    ]


def decide_deals(rules: Rules, numbers: Iterable[int]) -> list[Decided]:
    if not is_plain(rules):
        solutions = (solve(deal(rules, number)) for number in numbers)
        return [(one.verdict.value, write_moves(one.line), one.seconds) for one in solutions]
    searcher, found = Searcher(deal(rules, 1)), []
    for cards, heights in _layouts(rules, list(numbers)):
        started = time.thread_time()
        searcher.start_from(cards, heights)
        outcome = decide(searcher)
        seconds = time.thread_time() - started
        line = searcher.checked_line(cards, heights, outcome) if outcome >= 0 else ""
        found.append((verdict_of(outcome).value, line, seconds))
    return found


def _layouts(rules: Rules, numbers: list[int]) -> Iterator[tuple[bytes, bytes]]:
    """Each deal's cards and piles' heights. In most games a card's place follows from its turn."""
    if rules.aces_home or rules.deals_home or rules.sinks_kings:
        return (_layout(deal(rules, number)) for number in numbers)
    order, heights = _layout(lay_out(rules, list(DECK)))
    return ((deck.tobytes(), heights) for deck in _shuffles(numbers)[:, list(order)])


def _layout(position: Position) -> tuple[bytes, bytes]:
    cards = chain(*position.piles, filter(None, position.cells))
    return bytes(map(CARD_NUMBERS.__getitem__, cards)), bytes(map(len, position.piles))


def _shuffles(numbers: list[int]) -> NDArray[np.uint8]:
    """`engine.deals.shuffle` for every number at once, with a deck in each row."""
    decks = np.tile(np.arange(len(DECK), dtype=np.uint8), (len(numbers), 1))
    states, rows = np.array(numbers, np.int64), np.arange(len(numbers))
    for left in range(len(DECK), 0, -1):
        states = (214013 * states + 2531011) % 2**31
        picked = (states >> 16) % left
        decks[rows, picked], decks[rows, left - 1] = decks[rows, left - 1], decks[rows, picked]
    return decks[:, ::-1]

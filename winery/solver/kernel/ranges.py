"""Decides many numbered deals, with as little Python as possible for each.

Every move of a line is checked here, on piles of cards and against the engine's `Rules`, not the
search's copy of them. With the engine's own check, a FreeCell range takes 18 times as long.
"""

import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winery.engine.cards import DECK
from winery.engine.deals import deal, lay_out, picks
from winery.engine.moves import CELLS, HOME, PILES, Move
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import Rules
from winery.solver.answers import Decided
from winery.solver.kernel import bits
from winery.solver.kernel.best_first import Limits, Searcher
from winery.solver.kernel.bits import EVERY_CARD, NO_CARD, EncodedGame, Int64s
from winery.solver.kernel.compiling import compiled, inlined, lowest_bit
from winery.solver.kernel.encoding import layout
from winery.solver.kernel.memory import shared_memory
from winery.solver.kernel.nodes import MOVE, NEXT, NO_NODE, PARENT, Int32s
from winery.solver.kernel.rules import safe_now
from winery.solver.kernel.solving import decide, read_tuned, solve, tuned_on, verdict_of
from winery.solver.rule_kinds import is_plain

_LONGEST_CODE = len("8D>10 ")
_ILLEGAL = -1


class _Table(NamedTuple):
    """A game's rules, and room for its cards. A *slot* is a pile, a cell or, last, home."""

    piles: int
    home: int
    refills: bool
    takes_back: bool
    fits: NDArray[np.bool_]
    """Whether each card may be built on each other."""
    codes: NDArray[np.uint8]
    """The text of each card's move to each slot, then a space, then zeros."""
    tops: Int64s
    slot_of: Int64s
    under: Int64s
    text: NDArray[np.uint8]


@cache
def _table_for(rules: Rules) -> _Table:
    places = (*PILES[: rules.piles], *CELLS[: rules.cells], HOME)
    codes = [f"{Move(card, to).code} ".ljust(_LONGEST_CODE, "\0") for card in DECK for to in places]
    return _Table(
        rules.piles,
        len(places) - 1,
        rules.refills,
        rules.takes_back,
        np.array([[onto in rules.bases[card] for onto in DECK] for card in DECK]),
        np.frombuffer("".join(codes).encode(), np.uint8).reshape(len(DECK), len(places), -1),
        np.empty(len(places), np.int64),
        np.empty(len(DECK), np.int64),
        np.empty(len(DECK), np.int64),
        np.empty(1 << 20, np.uint8),
    )


def checked_line(rules: Rules, game: EncodedGame, cards: bytes, heights: bytes, node: int) -> str:
    """Return the moves to a won node, with autoplay's, for a deal with this `layout`."""
    table = _table_for(rules)
    length = _replay(table, game, cards, heights, shared_memory().details, node)
    if length == _ILLEGAL:
        raise AssertionError("the search's line does not win")
    return table.text[: length - 1].tobytes().decode()


@inlined
def _put(table: _Table, card: int, slot: int) -> None:
    table.slot_of[card], table.under[card], table.tops[slot] = slot, table.tops[slot], card


@inlined
def _deal(table: _Table, cards: bytes, heights: bytes) -> int:
    """Lay the cards out, and return the set of those that are home."""
    for slot in range(len(table.tops)):
        table.tops[slot] = NO_CARD
    home, slot, pile_ends = EVERY_CARD, 0, int(heights[0])
    for at in range(len(cards)):
        while at == pile_ends:
            slot += 1
            pile_ends += heights[slot] if slot < table.piles else 1
        _put(table, cards[at] & 63, slot)
        home &= ~(1 << (cards[at] & 63))
    return home


@inlined
def _slot_for(table: _Table, home: int, card: int, code: int, onto: int) -> int:
    """Return where a move goes, or `_ILLEGAL`. An empty pile or cell is the first of its kind."""
    if code == bits.AT_HOME:
        return table.home if bits.needed_next(home) >> card & 1 else _ILLEGAL
    if code < bits.ON_TABLE and not (onto < NO_CARD and table.fits[card, onto]):
        return _ILLEGAL
    first, end = (table.piles, table.home) if code == bits.IN_CELL else (0, table.piles)
    for slot in range(first, end * (code != bits.ON_TABLE or table.refills)):
        if table.tops[slot] == (onto if code < bits.ON_TABLE else NO_CARD):
            return slot
    return _ILLEGAL


@inlined
def _is_free(table: _Table, home: int, card: int) -> bool:
    if home >> card & 1:
        return bool(table.takes_back and bits.foundation_tops(home) >> card & 1)
    return bool(table.tops[table.slot_of[card]] == card)


@compiled
def _replay(
    table: _Table, game: EncodedGame, cards: bytes, heights: bytes, details: Int32s, node: int
) -> int:
    """Write the line into `table.text`, and return its length or `_ILLEGAL`."""
    following = NO_NODE
    while node:  # Link the nodes forwards. The search has no more use for `NEXT`.
        details[node, NEXT], following, node = following, node, int(details[node, PARENT])
    home, length = _deal(table, cards, heights), 0
    while home != EVERY_CARD:
        safe = safe_now(game, home)
        while safe and not _is_free(table, home, lowest_bit(safe)):
            safe &= safe - 1
        card, code = lowest_bit(safe), bits.AT_HOME
        if not safe:
            if following == NO_NODE:
                return _ILLEGAL
            card, code = divmod(details[following, MOVE], 8)
            following = details[following, NEXT]
        slot = _slot_for(table, home, card, code, game.under[card, code])
        is_full = length + _LONGEST_CODE > len(table.text)
        if slot == _ILLEGAL or not _is_free(table, home, card) or is_full:
            return _ILLEGAL
        if not home >> card & 1:
            table.tops[table.slot_of[card]] = table.under[card]
        home = home & ~(1 << card) | (slot == table.home) << card
        _put(table, card, slot)
        for letter in table.codes[card, slot]:
            table.text[length] = letter
            length += letter != 0
    return length


def decide_deals(rules: Rules, numbers: Iterable[int]) -> list[Decided]:
    if not is_plain(rules):
        solutions = (solve(deal(rules, number)) for number in numbers)
        return [(one.verdict.value, write_moves(one.line), one.seconds) for one in solutions]
    searcher, found = Searcher(deal(rules, 1)), []
    hasty = [(w, Limits(most, hasty=True)) for most, w in read_tuned(tuned_on(rules)).hasty]
    for cards, heights in _layouts(rules, list(numbers)):
        started = time.thread_time()
        searcher.start = bits.encode_start(searcher.game, cards, heights, 0)
        for weights, limits in hasty:
            if (outcome := searcher.run(weights, limits)) >= 0:
                break
        else:
            outcome = decide(searcher)
        seconds = time.thread_time() - started
        line = checked_line(rules, searcher.game, cards, heights, outcome) if outcome >= 0 else ""
        found.append((verdict_of(outcome).value, line, seconds))
    return found


def _layouts(rules: Rules, numbers: list[int]) -> Iterator[tuple[bytes, bytes]]:
    """Yield each deal's `layout`. In most games a card's place follows from when it is dealt."""
    if rules.aces_home or rules.deals_home or rules.sinks_kings:
        return (layout(deal(rules, number)) for number in numbers)
    order, heights = layout(lay_out(rules, list(DECK)))
    return ((deck.tobytes(), heights) for deck in _shuffles(numbers)[:, list(order)])


def _shuffles(numbers: list[int]) -> NDArray[np.uint8]:
    """Do `engine.deals.shuffle` for every number at once, with a deck in each row."""
    decks = np.tile(np.arange(len(DECK), dtype=np.uint8), (len(numbers), 1))
    rows = np.arange(len(numbers))
    for last, picked in picks(np.array(numbers, np.int64)):
        decks[rows, picked], decks[rows, last] = decks[rows, last], decks[rows, picked]
    return decks[:, ::-1]

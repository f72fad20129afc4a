"""Reads a row of cells and foundations that stands above the piles with no label, as on screen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from winery.engine.cards import Card, Suit
from winery.engine.notation.board_lines import ParsedBoard, Row
from winery.engine.notation.board_piles import WIDEST_ROW, columns_above, word_centres
from winery.engine.rules import Rules

_Slots = Sequence[Card | None]


def split_top_row(parsed: ParsedBoard) -> tuple[Row, ParsedBoard] | None:
    """Return the first row and the board under it, if that row could be a top row."""
    filled = [index for index, row in enumerate(parsed.rows) if not row.is_blank]
    if len(filled) < 2 or (parsed.cells, parsed.foundations, parsed.stock) != (None,) * 3:
        return None
    top = parsed.rows[filled[0]]
    if top.is_labelled or len(top.cards) > WIDEST_ROW:
        return None
    return top, replace(parsed, rows=parsed.rows[filled[1] :])


def is_set_apart(parsed: ParsedBoard) -> bool:
    """Return whether the only blank line among the rows of cards follows the first of them."""
    shape = "".join(" " if row.is_blank else "x" for row in parsed.rows)
    return bool(re.fullmatch(" *x +xx+ *", shape))


def with_top_row(top: Row, below: ParsedBoard, rules: Rules) -> Iterator[list[ParsedBoard]]:
    """Yield groups of equally likely boards, starting with those whose cells are on the left."""
    has_free_cells = bool(rules.cells) and not rules.deals_to_cells
    for group in _divisions(top, below, rules):
        boards = []
        for cells, home in group:
            ranks = {card.suit: card.rank for card in home if card}
            if len(ranks) == sum(card is not None for card in home):
                in_cells = list(cells) if any(cells) or has_free_cells else None
                boards.append(replace(below, cells=in_cells, foundations=ranks))
        if boards:
            yield boards


def _divisions(top: Row, below: ParsedBoard, rules: Rules) -> Iterator[list[tuple[_Slots, _Slots]]]:
    """Yield the ways to divide the row into its cells and its foundations."""
    cards = top.cards
    if len(cards) in (rules.cells + len(Suit), rules.piles):
        slots: _Slots = cards
    elif (columns := columns_above(top, below)) and max(columns) < rules.piles:
        slots = [dict(zip(columns, cards, strict=True)).get(at) for at in range(rules.piles)]
    else:
        slots = ()
    if slots:
        yield [(slots[: rules.cells], slots[rules.cells :])]
        yield [(slots[len(slots) - rules.cells :], slots[: len(slots) - rules.cells])]
    if count := _count_before_gap(top):
        yield [(cards[:count], cards[count:])]
        yield [(cards[count:], cards[:count])]
    if len(slots) != len(cards):
        yield [(cards[:count], cards[count:]) for count in range(len(cards) + 1)]


def _count_before_gap(top: Row) -> int:
    """Return how many places come before the row's one bar or widest gap, or 0 if it has none."""
    left, *others = top.text.strip(" |").split("|")
    if len(others) == 1:
        return len(word_centres(left))
    gaps = [right - left for left, right in pairwise(word_centres(top.text))]
    widest = [index for index, gap in enumerate(gaps, 1) if gap > max(gaps) - 1]
    return widest[0] if len(widest) == 1 and len(gaps) == len(top.cards) - 1 > 1 else 0

"""The ways in which a pasted board's lines can be taken as piles."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from winery.engine.cards import Card
from winery.engine.errors import BadBoard
from winery.engine.moves import PILES
from winery.engine.notation.board_lines import Draft, Row

Piles = tuple[tuple[Card, ...], ...]
_SEPARATOR = re.compile(r"[\t,;|]")
_BULLET = re.compile(r" *[-*](?: |$)")


class Layout(NamedTuple):
    name: str
    piles: Piles
    spare: int = 0
    """How many more piles may follow these, all empty."""


def layouts(draft: Draft) -> list[list[Layout]]:
    """In groups, the likeliest first. Those of one group are as likely as each other."""
    rows = draft.rows.copy()
    while rows and not (rows[-1].is_labelled or any(rows[-1].cards)):
        rows.pop()
    if not any(row.cards for row in draft.rows[len(rows) :]):
        return _layouts(draft)
    return _layouts(draft) + _layouts(replace(draft, rows=rows))  # A dash below may be no pile.


def _layouts(draft: Draft) -> list[list[Layout]]:
    rows = [row for row in draft.rows if not row.is_blank]
    if not rows:
        return [[Layout("Lines", (), spare=0 if draft.missing else len(PILES))]]
    if any(row.number is not None for row in rows):
        return [[_by_number(rows)]]
    plain = [Layout("Lines", tuple(map(_pile, rows)))]
    if any(row.is_labelled for row in rows):
        return [plain]
    filled = [index for index, row in enumerate(draft.rows) if not row.is_blank]
    above, below = draft.rows[: filled[-1] + 1], len(draft.rows) - filled[-1] - 1
    # PySol writes an empty pile as a blank line.
    inner = Layout("Blank lines too", tuple(map(_pile, above[filled[0] :])))
    outer = Layout(inner.name, tuple(map(_pile, above)))
    if len(rows) < len(inner.piles) < 2 * len(rows) - 1:
        plain.append(inner)
    unlikely = [[outer], [outer._replace(spare=below)]]
    places = _places(rows, draft.heading)
    if places is None or not (columns := _by_column(rows, places, draft.heading)):
        return [plain, *unlikely]
    heights = [len(pile) for pile in columns.piles if pile]
    if draft.heading or heights != sorted(heights, reverse=True):
        return [[columns], plain, *unlikely]  # Nobody leaves gaps in a pile.
    if all(map(_is_list_item, rows)):
        return [plain, [columns], *unlikely]
    return [[*plain, columns], *unlikely]


def _is_list_item(row: Row) -> bool:
    """A dash is a bullet unless others in the line stand for gaps."""
    return bool(_BULLET.match(row.text)) and (all(row.cards[1:]) or not any(row.cards))


def _pile(row: Row) -> tuple[Card, ...]:
    return tuple(filter(None, row.cards))


def _by_number(rows: list[Row]) -> Layout:
    """A pile that is left out is empty. One with no number follows the one above it."""
    if len({row.number for row in rows}) == 1:  # A markdown list may number every line 1.
        return Layout("Lines", tuple(map(_pile, rows)))
    numbers: list[int] = []
    for row in rows:
        numbers.append((numbers or [0])[-1] + 1 if row.number is None else row.number)
    number, times = Counter(numbers).most_common(1)[0]
    if times > 1:
        raise BadBoard(f"The board has pile {number} more than once.")
    piles = dict(zip(numbers, map(_pile, rows), strict=True))
    every = range(min(1, *numbers), max(numbers) + 1)
    return Layout("Lines", tuple(piles.get(number, ()) for number in every), spare=len(PILES))


def _by_column(rows: list[Row], places: list[list[int]], heading: Row | None) -> Layout | None:
    """None unless every card but the top row's has one above it."""
    width = max(len(heading.cards) if heading else 0, *(max(one) + 1 for one in places))
    piles: list[list[Card]] = [[] for _ in range(width)]
    for depth, (row, columns) in enumerate(zip(rows, places, strict=True)):
        for card, column in zip(row.cards, columns, strict=True):
            if card:
                if len(piles[column]) != depth:
                    return None
                piles[column].append(card)
    return Layout("Columns", tuple(map(tuple, piles)))


def _places(rows: list[Row], heading: Row | None) -> list[list[int]] | None:
    """For each row, the column that each of its cards stands in."""
    top = heading or rows[0]
    if _SEPARATOR.search(top.text.strip()):
        fields = [_SEPARATOR.split(row.text.lstrip(" ").removeprefix("|")) for row in rows]
        places = [[index for index, text in enumerate(one) if text.strip()] for one in fields]
    else:
        columns = _columns(top)
        places = [_under(columns, row) for row in rows]
    all_placed = all(len(one) == len(row.cards) for one, row in zip(places, rows, strict=True))
    return places if all_placed else None


def _middles(row: Row) -> list[float]:
    return [sum(word.span()) / 2 for word in re.finditer(r"\S+(?: [♣♦♥♠])?", row.text)]


def _columns(top: Row) -> dict[int, float]:
    """Where the middle of each column is. A gap in the top row is an empty pile."""
    middles = _middles(top)
    steps = [right - left for left, right in pairwise(middles)]
    usual = sorted(steps)[len(steps) // 3] if steps else 1
    columns = [0]
    for step in steps:
        columns.append(columns[-1] + max(1, round(step / usual)))
    return dict(zip(columns, middles, strict=True))


def _under(columns: dict[int, float], row: Row) -> list[int]:
    middles = _middles(row)
    if "  " not in row.text.strip() and abs(middles[0] - columns[0]) < 2:
        return list(range(len(middles)))  # Not lined up, so a wide 10 pushes the rest along.
    return [min(columns, key=lambda column: abs(columns[column] - middle)) for middle in middles]

"""The second stage of reading a pasted board: list the ways in which its lines could be piles.

The first row may instead hold the cells and foundations with no label, as they stand on screen.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from winery.engine.cards import Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.moves import PILES
from winery.engine.notation.board_lines import ParsedBoard, Row
from winery.engine.rules import Rules
from winery.words import tr

Piles = tuple[tuple[Card, ...], ...]
_Slots = Sequence[Card | None]
_WIDEST_ROW = 16
"""A line with more places than this is not a row across the piles."""
_SEPARATOR = re.compile(r"[\t,;|]")
_BULLET = re.compile(r" *[-*](?: |$)")


class Arrangement(NamedTuple):
    """One way to read the lines of a board."""

    board: ParsedBoard
    name: str
    piles: Piles
    spare: int = 0
    """The number of empty piles that may be added after these, if the game has more piles."""


def possible_arrangements(parsed: ParsedBoard) -> list[list[Arrangement]]:
    """Return groups of equally likely arrangements, with the most likely group first."""
    rows = parsed.rows.copy()
    while rows and not (rows[-1].is_labelled or any(rows[-1].cards)):
        rows.pop()
    if len({row.number for row in rows if not row.is_blank}) > 1:  # Markdown may number each 1.
        return [[Arrangement(parsed, "Lines", _numbered_piles(rows), spare=len(PILES))]]
    if not any(row.cards for row in parsed.rows[len(rows) :]):
        return _arrangements(parsed)
    # A dash under the board may be an empty pile or may be unrelated text, so try it both ways.
    return _arrangements(parsed) + _arrangements(replace(parsed, rows=rows))


def _arrangements(parsed: ParsedBoard) -> list[list[Arrangement]]:
    rows = [row for row in parsed.rows if not row.is_blank]
    lines = Arrangement(parsed, "Lines", tuple(map(_pile, rows)))
    if not rows:
        return [[lines._replace(spare=0 if parsed.missing else len(PILES))]]
    if any(row.is_labelled for row in rows):
        return [[lines]]
    # PySol writes an empty pile as a blank line.
    filled = [index for index, row in enumerate(parsed.rows) if not row.is_blank]
    blanks = Arrangement(
        parsed, "Blank lines too", tuple(map(_pile, parsed.rows[: filled[-1] + 1]))
    )
    likely, inner = [lines], blanks.piles[filled[0] :]
    if len(rows) < len(inner) < 2 * len(rows) - 1:  # Double spacing does not count.
        likely.append(blanks._replace(piles=inner))
    unlikely = [[blanks], [blanks._replace(spare=len(parsed.rows) - len(blanks.piles))]]
    if not (piles := _column_piles(rows, parsed.heading)):
        return [likely, *unlikely]
    columns, heights = Arrangement(parsed, "Columns", piles), [len(pile) for pile in piles if pile]
    if parsed.heading or heights != sorted(heights, reverse=True):
        return [[columns], likely, *unlikely]  # A heading or gaps in the rows imply columns.
    if all(map(_is_list_item, rows)):
        return [likely, [columns], *unlikely]
    return [[*likely, columns], *unlikely]


def _is_list_item(row: Row) -> bool:
    """Return whether the row starts with a bullet, and not with a dash for a missing card."""
    return bool(_BULLET.match(row.text)) and (all(row.cards[1:]) or not any(row.cards))


def _pile(row: Row) -> tuple[Card, ...]:
    return tuple(filter(None, row.cards))


def _numbered_piles(rows: list[Row]) -> Piles:
    """Order piles by number. A skipped number is empty, and an unnumbered pile takes the next."""
    piles, number = {}, 0
    for row in (row for row in rows if not row.is_blank):
        if (number := number + 1 if row.number is None else row.number) in piles:
            raise BadBoard(tr("The board has pile {number} more than once.", number=number))
        piles[number] = _pile(row)
    return tuple(piles.get(number, ()) for number in range(min(1, *piles), max(piles) + 1))


def _column_piles(rows: list[Row], heading: Row | None) -> Piles:
    """Read each column as a pile. Return none if the cards do not line up or a column has a gap."""
    if len((heading or rows[0]).cards) > _WIDEST_ROW:
        return ()
    indexes = _column_indexes(rows, heading or rows[0])
    if any(len(columns) != len(row.cards) for row, columns in zip(rows, indexes, strict=True)):
        return ()
    width = max(len(heading.cards) if heading else 0, *(max(one) + 1 for one in indexes))
    piles: list[list[Card]] = [[] for _ in range(width)]
    for depth, (row, columns) in enumerate(zip(rows, indexes, strict=True)):
        for card, column in zip(row.cards, columns, strict=True):
            if card:
                if len(piles[column]) != depth:
                    return ()
                piles[column].append(card)
    return tuple(map(tuple, piles))


def _column_indexes(rows: list[Row], top: Row) -> list[list[int]]:
    """Return the column of each word in each row, going by the columns of the top row."""
    if _SEPARATOR.search(top.text.strip()):
        fields = [_SEPARATOR.split(row.text.lstrip(" ").removeprefix("|")) for row in rows]
        return [[index for index, text in enumerate(one) if text.strip()] for one in fields]
    columns = _column_centres(top)
    return [_nearest_columns(columns, row) for row in rows]


def _columns_above(top: Row, below: ParsedBoard) -> list[int]:
    """Return the pile that each place of a top row stands over, or none if they do not line up."""
    first = below.heading or below.rows[0]
    if first.number is not None:
        return []
    if _SEPARATOR.search(first.text.strip()):
        columns = _column_indexes([top], first)[0]
    else:
        centres = _column_centres(first)
        pitch = (max(centres.values()) - centres[0]) / max(centres) if len(centres) > 1 else 1
        offsets = [(centre - centres[0]) / pitch for centre in _word_centres(top.text)]
        columns = [round(at) for at in offsets if abs(at - round(at)) * pitch < 0.9 and at > -0.5]
    return columns if len(set(columns)) == len(columns) == len(top.cards) else []


def _word_centres(text: str) -> list[float]:
    return [sum(word.span()) / 2 for word in re.finditer(r"\S+(?: [♣♦♥♠](?!\w))?", text)]


def _column_centres(top: Row) -> dict[int, float]:
    """Map each column to the position of its centre. A wide gap in the top row is an empty pile."""
    centres = _word_centres(top.text)
    gaps = [right - left for left, right in pairwise(centres)]
    usual_gap = sorted(gaps)[len(gaps) // 3] if gaps else 1
    columns = [0]
    for gap in gaps:
        columns.append(columns[-1] + max(1, round(gap / usual_gap)))
    return dict(zip(columns, centres, strict=True))


def _nearest_columns(columns: dict[int, float], row: Row) -> list[int]:
    centres = _word_centres(row.text)
    if "  " not in row.text.strip() and abs(centres[0] - columns[0]) < 2:
        return list(range(len(centres)))  # The row is not padded, so go by the cards' order.
    return [min(columns, key=lambda column: abs(columns[column] - centre)) for centre in centres]


def is_set_apart(parsed: ParsedBoard) -> bool:
    """Return whether the only blank line among the rows of cards follows the first of them."""
    shape = "".join(" " if row.is_blank else "x" for row in parsed.rows)
    return bool(re.fullmatch(" *x +xx+ *", shape))


def with_top_row(parsed: ParsedBoard, games: list[Rules]) -> Iterator[list[Arrangement]]:
    """Yield groups as `possible_arrangements` does, with the first row as cells and foundations."""
    filled = [index for index, row in enumerate(parsed.rows) if not row.is_blank]
    if len(filled) < 2 or (parsed.cells, parsed.foundations, parsed.stock) != (None,) * 3:
        return
    top, below = parsed.rows[filled[0]], replace(parsed, rows=parsed.rows[filled[1] :])
    if top.is_labelled or len(top.cards) > _WIDEST_ROW:
        return
    may_be_lines = is_set_apart(parsed) or below.rows[0].is_labelled
    for one in sorted(possible_arrangements(below)[0], key=lambda one: one.name != "Columns"):
        fitting = [game for game in games if one.spare or game.piles == len(one.piles)]
        for game in (fitting or games[:1]) if may_be_lines or one.name == "Columns" else ():
            for divisions in _divisions(top, below, game):
                boards = (_divided(below, cells, home, game) for cells, home in divisions)
                yield [one._replace(board=board) for board in boards if board]


def _divided(below: ParsedBoard, cells: _Slots, home: _Slots, rules: Rules) -> ParsedBoard | None:
    """Return the board with these cells and foundations, unless a suit would be home twice."""
    ranks = {card.suit: card.rank for card in home if card}
    has_cells = any(cells) or (rules.cells and not rules.deals_to_cells)
    board = replace(below, cells=list(cells) if has_cells else None, foundations=ranks)
    return board if len(ranks) == sum(map(bool, home)) else None


def _divisions(top: Row, below: ParsedBoard, rules: Rules) -> Iterator[list[tuple[_Slots, _Slots]]]:
    """Yield the ways to divide the row into cells and foundations, with cells on the left first."""
    cards = top.cards
    if len(cards) in (rules.cells + len(Suit), rules.piles):
        slots: _Slots = cards
    elif (columns := _columns_above(top, below)) and max(columns) < rules.piles:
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
        return len(_word_centres(left))
    gaps = [right - left for left, right in pairwise(_word_centres(top.text))]
    widest = [index for index, gap in enumerate(gaps, 1) if gap > max(gaps) - 1]
    return widest[0] if len(widest) == 1 and len(gaps) == len(top.cards) - 1 > 1 else 0

"""Draws a daily's wins against par: a row for each, on which a vine grows from par to its moves.

Where there are too many for a row each, the last row is the whole field as a bar chart.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from winery.render import layout, table
from winery.render.drawing import Sheet, curve, transformed
from winery.render.lettering import heading, name_or_place, write
from winery.render.mosaic import encode
from winery.render.palette import BRASS, CLOTH, GOLD, IVORY, PARCHMENT, ROSE, SHELF, WINE, blend
from winery.words import say, tr, tr_count

_MOST_ROWS = 6
_TOP, _BOTTOM, _TALLEST_ROW = 240, 694, 124
_NAME_LEFT, _NAME_ROOM = 96, 316
_LEFT, _RIGHT = 484, 900
"""Where the fewest and the most moves are drawn."""
_LEAST_SPAN = 12
"""The moves that the scale covers at least, so that a close result looks close."""
_BARS = 20
_MEDALS = {1: GOLD, 2: blend(SHELF, IVORY, 0.75), 3: BRASS}
_LEAF = curve((0, 0), (0, -14), (12, -24), (28, -22), (28, -8), (16, 2), (0, 0))


class Win(NamedTuple):
    rank: int
    name: str
    moves: int
    assisted: bool = False
    own: bool = False

    def against(self, par: int) -> str:
        """Write how far over par it is, or else that it was assisted."""
        if self.assisted:
            return say(tr("assisted"))
        return "±0" if self.moves == par else f"{self.moves - par:+}"


class _Scale(NamedTuple):
    par: int
    fewest: int
    most: int

    def share(self, moves: int) -> float:
        return (min(moves, self.most) - self.fewest) / (self.most - self.fewest)

    def x(self, moves: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * self.share(moves)


def with_a_row(wins: Sequence[Win]) -> list[Win]:
    """Return the wins that are named: all of them, or else the best few and the viewer's."""
    if len(wins) <= _MOST_ROWS:
        return list(wins)
    kept = sorted(range(len(wins)), key=lambda index: not wins[index].own)[: _MOST_ROWS - 1]
    return [wins[index] for index in sorted(kept)]


def draw_comparison(title: str, subtitle: str, par: int, wins: Sequence[Win]) -> bytes:
    """Return a PNG of one or more wins, given the best first. The scale ends at twice par."""
    canvas, named = table.empty_table(layout.HEIGHT), with_a_row(wins)
    heading(title, subtitle).paste(canvas, 0, 0)
    moves = [win.moves for win in wins]
    scale = _Scale(par, min(par, *moves), max(par + _LEAST_SPAN, min(max(moves), 2 * par)))
    count = min(len(wins), _MOST_ROWS)
    height = min((_BOTTOM - _TOP) // count, _TALLEST_ROW)
    top = _TOP + (_BOTTOM - _TOP - height * count) // 3
    label = Sheet(300, 56, CLOTH)
    label.text(150, 41, tr("par {moves}", moves=par), 48, GOLD, widest=290)
    label.sprite().paste(canvas, round(scale.x(par)) - 150, top - 54)
    for index in range(count):
        sheet = Sheet(layout.WIDTH, height, SHELF)
        outline = GOLD if index < len(named) and named[index].own else None
        sheet.box((16, 3, layout.WIDTH - 16, height - 3), 20, SHELF, outline, 4)
        sheet.box((scale.x(par) - 2, 0, scale.x(par) + 2, height), 0, GOLD)
        if index < len(named):
            _draw_win(sheet, height / 2, named[index], scale)
        else:
            _draw_field(sheet, height / 2, moves, scale)
        sheet.sprite().paste(canvas, 0, top + index * height)
    return encode(canvas)


def _draw_win(sheet: Sheet, y: float, win: Win, scale: _Scale) -> None:
    """Draw one row. An assisted win has a dotted line and a hollow label, and says so."""
    start, end, baseline = scale.x(scale.par), scale.x(win.moves), y + 18
    medal = None if win.assisted else _MEDALS.get(win.rank)
    sheet.text(56, baseline, str(win.rank), 48, medal or ROSE, widest=58)
    name, ink = name_or_place(win.name, win.rank), GOLD if win.own else IVORY
    write(sheet, _NAME_LEFT, baseline, name, 52, ink, _NAME_ROOM, align="l")
    label = (end - 50, y - 28, end + 50, y + 28)
    if win.assisted:
        for x in range(round(min(start, end)), round(max(start, end)), 18):
            sheet.disc(x, y, 4.5, ROSE)
        sheet.box(label, 28, SHELF, ROSE, 4)
    else:
        sheet.line([(start, y), (end, y)], medal or WINE, 8)
        for index, x in enumerate(range(round(start) + 20, round(end) - 78, 40)):
            leaf = [(across, down * (-1) ** index) for across, down in _LEAF]
            sheet.shape(transformed(leaf, x, y), medal or WINE)
        sheet.box(label, 28, medal or WINE)
    sheet.text(end, y + 16, str(win.moves), 47, SHELF if medal else IVORY, widest=78)
    note, right = win.against(scale.par), layout.WIDTH - 34
    sheet.text(right, y + 16, note, 44, PARCHMENT, align="r", widest=min(right - end - 58, 220))


def _draw_field(sheet: Sheet, y: float, moves: Sequence[int], scale: _Scale) -> None:
    everyone = tr_count("All {count} win", "All {count} wins", len(moves))
    write(sheet, _NAME_LEFT, y + 17, everyone, 48, PARCHMENT, _NAME_ROOM, align="l")
    bars = min(_BARS, scale.most - scale.fewest)
    counts = Counter(round(scale.share(one) * bars) for one in moves)
    width, tallest = (_RIGHT - _LEFT) / bars, max(counts.values())
    for bar, count in counts.items():
        x, top = _LEFT + bar * width, y + 20 - 46 * count / tallest
        sheet.box((x - width / 2 + 2, top, x + width / 2 - 2, y + 28), 3, ROSE)

"""Draws a player's statistics: a calendar of dailies won, and a bar chart of wins."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from winery.render import layout, table
from winery.render.drawing import Sheet, Typeface
from winery.render.mosaic import encode
from winery.render.palette import CLOTH, GOLD, IVORY, ROSE, SHELF, WEAVE
from winery.words import say, tr, tr_in

_WEEKS = 6
_BANDS = {
    # Translators: Drawn beside a bar, with room for five letters. It counts wins in par.
    0: tr_in("chart", "par"),
    **{over: f"+{over}" for over in (5, 10, 20, 40)},
    # Translators: Drawn beside the bar after "+40", with room for five letters.
    10_000: tr_in("chart", "more"),
}
"""The label of each bar, keyed by the largest number of moves over par that it includes."""
_GRID_STEP = 66


def _band_counts(over_par: Mapping[int, int]) -> dict[str, int]:
    counts = Counter[int]()
    for over, wins in over_par.items():
        counts[bisect_left(list(_BANDS), over)] += wins
    return {say(label): counts[index] for index, label in enumerate(_BANDS.values())}


def draw_stats(
    figures: Sequence[tuple[str, str]],
    today: date,
    days_won: Sequence[date],
    over_par: Mapping[int, int],
    by_level: dict[str, int],
) -> bytes:
    """Return the charts as a PNG file. `figures` are the values and labels shown above them.

    The bars count wins by moves over par or, if there are none, by level.
    """
    canvas = table.empty_table(layout.HEIGHT)
    shelf = Sheet(layout.WIDTH, layout.SHELF_HEIGHT, SHELF)
    for index, (value, label) in enumerate(figures):
        x = layout.WIDTH * (index + 0.5) / len(figures)
        widest = layout.WIDTH / len(figures) - 20
        shelf.text(x, 100, value, 96, GOLD, face=Typeface.FANCY, widest=widest)
        shelf.text(x, 158, label, 42, IVORY, widest=widest)
    shelf.sprite().paste(canvas, 0, 0)
    _calendar(today, days_won).sprite().paste(canvas, 24, layout.PILE_TOP + 10)
    if over_par:
        bars = _bars(tr("Wins by moves over par"), _band_counts(over_par))
    else:
        bars = _bars(tr("Wins by level"), by_level)
    bars.sprite().paste(canvas, 550, layout.PILE_TOP + 10)
    return encode(canvas)


def _panel(width: int) -> Sheet:
    sheet = Sheet(width, 480, SHELF)
    sheet.box((0, 0, width, 480), 18, SHELF)
    return sheet


def _calendar(today: date, days_won: Sequence[date]) -> Sheet:
    """Draw a week to a row, with a gold square for each day on which a daily was won."""
    sheet = _panel(7 * _GRID_STEP + 40)
    first = today - timedelta(days=today.weekday(), weeks=_WEEKS - 1)
    sheet.text(20 + 3.5 * _GRID_STEP, 52, tr("Dailies won"), 40, GOLD, widest=7 * _GRID_STEP)
    for index in range((today - first).days + 1):
        day = first + timedelta(days=index)
        x, y = 20 + (index % 7 + 0.5) * _GRID_STEP, 68 + (index // 7 + 0.5) * _GRID_STEP
        won = day in days_won
        sheet.box((x - 30, y - 30, x + 30, y + 30), 10, GOLD if won else CLOTH)
        sheet.text(x, y + 12, str(day.day), 35, SHELF if won else ROSE)
    return sheet


def _bars(title: str, counts: dict[str, int]) -> Sheet:
    sheet, most = _panel(526), max(*counts.values(), 1)
    sheet.text(263, 52, title, 40, GOLD, widest=496)
    for row, (label, count) in enumerate(counts.items()):
        y, end = 68 + (row + 0.5) * _GRID_STEP, 140 + 290 * count / most
        sheet.text(112, y + 14, label, 40, IVORY, align="r", widest=104)
        sheet.box((128, y - 22, end, y + 22), 5, GOLD if count else WEAVE)
        sheet.text(end + 12, y + 14, str(count), 40, IVORY if count else ROSE, align="l", widest=76)
    return sheet

"""Draws a game as an animated GIF, and keeps recent GIFs so that none is drawn twice."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import pairwise
from threading import Lock

from winery.engine.history import History
from winery.engine.moves import DRAW, HOME, Move
from winery.engine.position import Position
from winery.render import cards
from winery.render.board import Scene, board_mosaic, card_frame, moved_cards
from winery.render.gif import GifWriter
from winery.render.layout import BoardLayout
from winery.render.mosaic import PlacedSprite
from winery.render.palette import GOLD
from winery.render.table import celebration

MAX_BYTES = 3_000_000
_MAX_MOVES_SHOWN = 160
_SAMPLE_MOVES = 16
"""The size of a long game's file is estimated after this many moves have been drawn."""
_SHORTEST_FRAME = 20
"""The fewest milliseconds for which a browser will show a frame."""


def draw_replay(history: History, *, four_colour: bool = False) -> bytes:
    """Return a GIF of under 3 MB. To fit a long game, it omits cards in flight, then some moves."""
    count = len(_ends_of_shown_moves(history.moves))
    stride = 0 if count <= _MAX_MOVES_SHOWN else count // _MAX_MOVES_SHOWN + 1
    while (data := _animate(history, stride, four_colour)) is None:
        stride = max(1, 2 * stride)
    return data


def _animate(history: History, stride: int, four_colour: bool) -> bytes | None:
    """Return a GIF of every `stride`th move, or None if it would be too large.

    A `stride` of 0 shows every move, with its card in flight.
    """
    shown = _moves_to_show(history, stride or 1)
    positions = [history.start, *(after for _, _, after in shown)]
    height = max(BoardLayout(position.seen).height for position in positions)
    opening = Scene(history.start, four_colour=four_colour)
    mosaic = board_mosaic(opening, BoardLayout(opening.position, height))
    gif = GifWriter(mosaic, _celebration_if_won(opening), 1500)
    framed, opening_size = list[PlacedSprite](), len(gif.data)
    for done, (before, move, after) in enumerate(shown, 1):
        scene = Scene(after, four_colour=four_colour)
        layout = BoardLayout(scene.position, height)
        if not stride and move != DRAW:
            if framed:
                # A frame's size depends on the rectangle around all its changes. The last move's
                # highlight may be far from this card, so a small frame removes it first.
                gif.add_frame(mosaic, [], _SHORTEST_FRAME)
            lifted = Scene(_in_flight(before, move), four_colour=four_colour)
            mosaic = board_mosaic(lifted, BoardLayout(lifted.position, height))
            face = cards.face(move.card, opening.pack)
            for x, y in _flight_path(BoardLayout(before.seen, height), move, layout):
                gif.add_frame(mosaic, [PlacedSprite(face, x, y)], 60)
        framed = [card_frame(layout, card, GOLD) for card in moved_cards(after, [move])]
        highlights = _celebration_if_won(scene) or framed
        duration = (120 if move.to == HOME else 550) - (0 if stride else _SHORTEST_FRAME)
        mosaic = board_mosaic(scene, layout)
        gif.add_frame(mosaic, highlights, 4000 if done == len(shown) else duration)
        estimated_size = (len(gif.data) - opening_size) / done * len(shown)
        if stride and done == _SAMPLE_MOVES and estimated_size >= MAX_BYTES:
            return None
    return data if len(data := gif.finish()) < MAX_BYTES else None


def _flight_path(before: BoardLayout, move: Move, after: BoardLayout) -> list[tuple[int, int]]:
    x0, y0, _ = before.box(before.position.place_of(move.card), move.card)
    x1, y1, _ = after.box(move.to, move.card)
    shares = (0.5,) if move.to == HOME else (0.25, 0.55, 0.85)
    return [(round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)) for share in shares]


def _moves_to_show(history: History, stride: int) -> list[tuple[Position, Move, Position]]:
    """Return every `stride`th move, and the last, each between the positions before and after."""
    line, position, shown = history.moves, history.start, []
    ends = [0, *_ends_of_shown_moves(line)]
    for start, end in pairwise((*ends[:-1:stride], len(line))):
        *skipped, move = line[start:end]
        before = position.after(skipped) if skipped else position
        position = before.after([move])
        shown.append((before, move, position))
    return shown


def _ends_of_shown_moves(line: tuple[Move, ...]) -> list[int]:
    """Return the numbers of the moves, counted from 1, without draws that another draw follows."""
    return [n for n in range(1, len(line) + 1) if line[n - 1 : n + 1] != (DRAW, DRAW)]


def _celebration_if_won(scene: Scene) -> list[PlacedSprite]:
    return celebration(scene.four_colour) if scene.position.is_won else []


def _in_flight(before: Position, move: Move) -> Position:
    """Return the position in the middle of a move, when the moving card is in neither place."""
    foundations = tuple(map(min, before.foundations, before.after([move]).foundations))
    lifted = before.after([Move(move.card, HOME)])
    return replace(lifted, foundations=foundations, base=before.base)


class FileCache:
    """A cache that holds at most `room` bytes, and drops the least recently used file first."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, Lock()
        self._files = OrderedDict[Hashable, bytes]()

    def get(self, key: Hashable, draw: Callable[[], bytes]) -> bytes:
        """Return the file, drawing it if need be. The lock keeps two threads from both doing so."""
        with self._lock:
            if key in self._files:
                self._files.move_to_end(key)
                return self._files[key]
            self._files[key] = data = draw()
            while sum(map(len, self._files.values())) > self._room:
                self._files.popitem(last=False)
            return data

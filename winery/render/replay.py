"""A game as an animated GIF."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from winery.engine.cards import Card
from winery.engine.history import History
from winery.engine.moves import HOME, Move, Place, Zone
from winery.engine.position import Position
from winery.render import layout
from winery.render.board import Scene, frame_round, lay_table
from winery.render.encoding.animation import Film
from winery.render.encoding.palette import GOLD
from winery.render.layout import Layout
from winery.render.sprites import cards, table
from winery.render.sprites.drawing import Placed
from winery.render.sprites.table import Badge
from winery.render.sprites.victory import celebration

LARGEST = 3_000_000
_MOST_STEPS = 160
_SAMPLE = 16
"""The steps of a long game from which its size is foretold."""
_BLINK = 20
"""The fewest milliseconds for which a browser will show a frame."""


class _Step(NamedTuple):
    before: Position
    move: Move
    after: Position


def draw_replay(
    history: History, *, four_colour: bool = False, pause: Callable[[], None] = lambda: None
) -> bytes:
    """Under 3 MB: cards fly if there is room, and a long game shows several moves a frame.

    `pause` is called before each step.
    """
    stride = 0 if len(history.moves) <= _MOST_STEPS else len(history.moves) // _MOST_STEPS + 1
    while (data := _animate(history, stride, four_colour, pause)) is None:
        stride = max(1, 2 * stride)
    return data


def _animate(
    history: History, stride: int, four_colour: bool, pause: Callable[[], None]
) -> bytes | None:
    """Every `stride`th move; with 0, every move and its flight. None if it is too large."""
    steps = _steps(history, stride or 1)
    height = max(Layout(position).height for position in (history.start, *(s.after for s in steps)))
    opening, plan = Scene(history.start, four_colour=four_colour), Layout(history.start, height)
    film = Film(mosaic := lay_table(opening, plan), _cheers(opening), 1500)
    framed, opening_size = list[Placed](), film.size
    for done, (before, move, after) in enumerate(steps, 1):
        pause()
        source, plan = before.place_of(move.card), Layout(after, height)
        left = _badge(plan, source, Badge.LEFT)
        if not stride:
            if framed:
                # A frame costs as much as the rectangle round all that it changes, and the last
                # move's marks lie far from this card, so they go in two small frames of their own.
                film.show(mosaic, left + framed, _BLINK)
                film.show(mosaic, left, _BLINK)
            lifted = Scene(_lifted(before, move.card), four_colour=four_colour)
            mosaic = lay_table(lifted, Layout(lifted.position, height))
            for x, y in _flight(Layout(before, height), move, plan):
                film.show(mosaic, [*left, Placed(cards.face(move.card, opening.pack), x, y)], 60)
        scene, framed = Scene(after, four_colour=four_colour), [frame_round(plan, move.card, GOLD)]
        marks = _cheers(scene) or left + _badge(plan, move.to, Badge.ARRIVED) + framed
        hold = (120 if move.to == HOME else 550) - (0 if stride else 2 * _BLINK)
        film.show(mosaic := lay_table(scene, plan), marks, 4000 if done == len(steps) else hold)
        if stride and done == _SAMPLE and (film.size - opening_size) / done * len(steps) >= LARGEST:
            return None
    return data if len(data := film.finish()) < LARGEST else None


def _flight(before: Layout, move: Move, after: Layout) -> list[tuple[int, int]]:
    x0, y0, _ = before.box(before.position.place_of(move.card), move.card)
    x1, y1, _ = after.box(move.to, move.card)
    shares = (0.5,) if move.to == HOME else (0.25, 0.55, 0.85)
    return [(round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)) for share in shares]


def _steps(history: History, stride: int) -> list[_Step]:
    """Every `stride`th move, and the last."""
    line, position, steps = history.moves, history.start, []
    for start, end in pairwise((*range(0, len(line), stride), len(line))):
        *skipped, move = line[start:end]
        before = position.after(skipped) if skipped else position
        steps.append(_Step(before, move, position := before.after([move])))
    return steps


def _badge(plan: Layout, place: Place, badge: Badge) -> list[Placed]:
    if place.zone is not Zone.PILE:
        return []
    number = table.pile_number(place.slot + 1, badge)
    return [Placed(number, plan.left(place.slot) + plan.indent, layout.LABEL_TOP)]


def _cheers(scene: Scene) -> list[Placed]:
    if not scene.position.is_won:
        return []
    return [Placed(celebration(scene.four_colour), 0, layout.SHELF_HEIGHT)]


def _lifted(position: Position, card: Card) -> Position:
    """The position with a card in the air."""
    if position.is_home(card):
        foundations = list(position.foundations)
        foundations[card.suit] -= 1
        return replace(position, foundations=tuple(foundations))
    return replace(position.after([Move(card, HOME)]), foundations=position.foundations)

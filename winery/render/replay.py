"""A game as an animated GIF."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from PIL import GifImagePlugin, Image, ImageChops

from winery.engine.cards import Card
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.position import Position
from winery.render import cards
from winery.render.board import Scene, compose
from winery.render.layout import Layout
from winery.render.palette import COLOURS, PALETTE

LARGEST = 3_000_000
_MOST_STEPS = 160
_UNCHANGED = len(COLOURS)
"""A transparent index beyond the palette."""

_Frame = tuple[Image.Image, int]
"""A picture and its milliseconds."""


def draw_replay(history: History, *, four_colour: bool = False) -> bytes:
    """Under 3 MB: cards fly if there is room, and a long game shows several moves a frame."""
    stride = 0 if len(history.moves) <= _MOST_STEPS else len(history.moves) // _MOST_STEPS + 1
    while len(data := _encode(_frames(history, stride, four_colour))) >= LARGEST:
        stride = max(1, 2 * stride)
    return data


def _frames(history: History, stride: int, four_colour: bool) -> Iterator[_Frame]:
    """Every `stride`th move; with 0, every move and its flight."""
    line = history.moves
    positions = list(accumulate(([move] for move in line), Position.after, initial=history.start))
    height = max(Layout(position).height for position in positions)
    yield compose(opening := Scene(history.start, four_colour=four_colour), height), 1500
    for done, (move, before, after) in enumerate(
        zip(line, positions, positions[1:], strict=False), 1
    ):
        if stride and done % stride and done < len(line):
            continue
        source = before.place_of(move.card)
        if not stride:
            table = compose(Scene(_lifted(before, move.card), four_colour=four_colour), height)
            x0, y0, _ = Layout(before, height).box(source, move.card)
            x1, y1, _ = Layout(after, height).box(move.to, move.card)
            for share in (0.5,) if move.to == HOME else (0.25, 0.55, 0.85):
                at = round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)
                cards.face(move.card, opening.pack).paste(frame := table.copy(), *at)
                yield frame, 60
        pause = 4000 if done == len(line) else 120 if move.to == HOME else 550
        yield compose(Scene(after, (move,), source, four_colour), height), pause


def _lifted(position: Position, card: Card) -> Position:
    """The position with a card in the air."""
    if position.is_home(card):
        foundations = list(position.foundations)
        foundations[card.suit] -= 1
        return replace(position, foundations=tuple(foundations))
    return replace(position.after([Move(card, HOME)]), foundations=position.foundations)


def _encode(frames: Iterator[_Frame]) -> bytes:
    """Frame by frame, each holding only what changed. Pillow's `save` would keep them all."""
    first, duration = next(frames)
    first.putpalette(PALETTE + bytes(3))
    header, _ = GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})
    chunks = [*header, *GifImagePlugin.getdata(first, duration=duration, disposal=1)]
    shown = _indices(first)
    for image, duration in frames:
        indices = _indices(image)
        changed, shown = ImageChops.difference(shown, indices), indices
        box = changed.getbbox() or (0, 0, 1, 1)
        patch = image.crop(box)
        patch.paste(_UNCHANGED, mask=changed.crop(box).point([255] + [0] * 255, "1"))
        options = {"duration": duration, "disposal": 1, "transparency": _UNCHANGED}
        chunks += GifImagePlugin.getdata(patch, box[:2], **options)
    return b"".join(chunks) + b";"


def _indices(image: Image.Image) -> Image.Image:
    return Image.frombytes("L", image.size, image.tobytes())

"""Measures the CPU time to draw a board and a replay, compared with plain use of Pillow.

python -m benchmarks.picture
"""

import csv
import statistics
import time
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from PIL import Image

from tests.render.pictures import compose
from winery.engine.cards import Card
from winery.engine.deals import deal
from winery.engine.history import History, read_turns
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import GAMES
from winery.render import cards, layout
from winery.render.board import Scene, draw_board
from winery.render.palette import CLOTH
from winery.render.replay import draw_replay

T = TypeVar("T")
WINS = Path(__file__).parent.parent / "tests" / "cases" / "wins.tsv"


@cache
def _rgb_card(card: Card) -> Image.Image:
    return cards.card_sheet(card, cards.Pack()).smooth()


def draw_the_usual_way(position: Position) -> bytes:
    """Draw the same cards in full colour on an empty table, and save them with Pillow."""
    board = layout.BoardLayout(position)
    canvas = Image.new("RGB", (layout.WIDTH, board.height), CLOTH)
    for column, card in enumerate(position.cells):
        if card:
            canvas.paste(_rgb_card(card), (board.left(column), layout.SLOT_TOP))
    for column, pile in enumerate(position.piles):
        strip, _ = board.spacing(len(pile))
        for depth, card in enumerate(pile):
            canvas.paste(_rgb_card(card), (board.left(column), layout.PILE_TOP + depth * strip))
    buffer = BytesIO()
    canvas.save(buffer, "PNG")
    return buffer.getvalue()


def replay_the_usual_way(history: History) -> bytes:
    """Give Pillow's `save` a whole picture for each card in flight and for each finished move."""
    height = max(layout.BoardLayout(position).height for position in history.positions())
    frames = [compose(Scene(history.start), height)]
    for (before, after), move in zip(pairwise(history.positions()), history.moves, strict=True):
        source, table = before.place_of(move.card), compose(Scene(before), height)
        x0, y0, _ = layout.BoardLayout(before, height).box(source, move.card)
        x1, y1, _ = layout.BoardLayout(after, height).box(move.to, move.card)
        for share in (0.5,) if move.to == HOME else (0.25, 0.55, 0.85):
            at = round(x0 + (x1 - x0) * share), round(y0 + (y1 - y0) * share)
            cards.face(move.card, cards.Pack()).paste(frame := table.copy(), *at)
            frames.append(frame)
        frames.append(compose(Scene(after, (move,)), height))
    buffer = BytesIO()
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], optimize=False)
    return buffer.getvalue()


def wins() -> list[History]:
    """Return eight wins of 80 to 130 moves, from the shortest to the longest."""
    with WINS.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    games = [History(deal(GAMES[r["game"]], int(r["deal"])), read_turns(r["line"])) for r in rows]
    games = sorted((g for g in games if 80 <= len(g.moves) <= 130), key=lambda g: len(g.moves))
    return [games[index * (len(games) - 1) // 7] for index in range(8)]


def compare(subjects: Sequence[T], methods: dict[str, Callable[[T], bytes]]) -> None:
    """Time each method against the first. Each draws everything once before it is timed."""
    baseline = 0.0
    for name, draw in methods.items():
        largest = max(len(draw(subject)) for subject in subjects)
        seconds = []
        for subject in subjects:
            start = time.process_time()
            draw(subject)
            seconds.append(time.process_time() - start)
        median = statistics.median(seconds)
        baseline = baseline or median
        print(
            f"{name:14} median {median * 1000:7.2f} ms, {baseline / median:4.1f}x,"
            f" slowest {max(seconds) * 1000:7.2f} ms, largest {largest / 1000:.0f} KB"
        )


def main() -> None:
    positions = [deal(rules, number) for rules in GAMES.values() for number in range(1, 26)]
    boards: dict[str, Callable[[Position], bytes]] = {
        "usual board": draw_the_usual_way,
        "board": lambda position: draw_board(Scene(position)),
        "marked board": lambda position: draw_board(Scene(position, highlight_needed=True)),
    }
    compare(positions, boards)
    compare(wins(), {"usual replay": replay_the_usual_way, "replay": draw_replay})


if __name__ == "__main__":
    main()

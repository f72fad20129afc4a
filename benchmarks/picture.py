"""Drawing and encoding a board, beside the usual way: RGB sprites and a default PNG.

python -m benchmarks.picture
"""

import statistics
import time
from collections.abc import Callable
from functools import cache
from io import BytesIO

from PIL import Image

from winery.engine.cards import Card
from winery.engine.deals import deal
from winery.engine.position import Position
from winery.engine.rules import GAMES
from winery.render import cards, layout
from winery.render.board import Scene, draw_board
from winery.render.palette import CLOTH


@cache
def _rgb_card(card: Card) -> Image.Image:
    return cards.card_sheet(card, cards.Pack()).smooth()


def draw_the_usual_way(position: Position) -> bytes:
    """The same cards in full colour, on a bare table of the same size."""
    plan = layout.Layout(position)
    canvas = Image.new("RGB", (layout.WIDTH, plan.height), CLOTH)
    for column, card in enumerate(position.cells):
        if card:
            canvas.paste(_rgb_card(card), (plan.left(column), layout.SLOT_TOP))
    for column, pile in enumerate(position.piles):
        strip, _ = plan.spacing(len(pile))
        for depth, card in enumerate(pile):
            canvas.paste(_rgb_card(card), (plan.left(column), layout.PILE_TOP + depth * strip))
    buffer = BytesIO()
    canvas.save(buffer, "PNG")
    return buffer.getvalue()


def main() -> None:
    positions = [deal(rules, number) for rules in GAMES.values() for number in range(1, 26)]
    ways: dict[str, Callable[[Position], bytes]] = {
        "usual": draw_the_usual_way,
        "winery": lambda position: draw_board(Scene(position)),
    }
    medians = {}
    for name, draw in ways.items():
        largest = max(len(draw(position)) for position in positions)
        seconds = []
        for position in positions:
            start = time.perf_counter()
            draw(position)
            seconds.append(time.perf_counter() - start)
        medians[name] = statistics.median(seconds)
        print(f"{name:7} median {medians[name] * 1000:5.1f} ms, largest {largest / 1000:.0f} KB")
    print(f"ratio   {medians['usual'] / medians['winery']:.1f}x")


if __name__ == "__main__":
    main()

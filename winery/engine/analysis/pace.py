"""Where a game kept up with a shorter one, and where it fell behind."""

from collections.abc import Sequence

from winery.engine.cards import DECK
from winery.engine.moves import HOME, Move
from winery.engine.position import Position

STAGES = 10


def moves_lost(start: Position, line: Sequence[Move], par: Sequence[Move]) -> list[int]:
    """For each tenth of the cards that the line got home, how many more moves it took than par."""
    return [
        ours - theirs
        for ours, theirs in zip(_stages(start, line), _stages(start, par), strict=False)
    ]


def _stages(start: Position, line: Sequence[Move]) -> list[int]:
    home = {card for card in DECK if start.is_home(card)}
    first, lengths, count = len(home), list[int](), 0
    for card, to in line:
        count += 1
        home = home | {card} if to == HOME else home - {card}
        while (len(home) - first) * STAGES >= (len(lengths) + 1) * (len(DECK) - first):
            lengths.append(count)
            count = 0
    return lengths

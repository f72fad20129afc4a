"""Compares a game with a shorter solution, to show in which part the extra moves were made."""

from collections.abc import Sequence
from operator import sub

from winery.engine.cards import DECK
from winery.engine.moves import HOME, Move
from winery.engine.position import Position

STAGES = 10


def moves_lost(start: Position, line: Sequence[Move], par: Sequence[Move]) -> list[int]:
    """Return how many more moves `line` took than `par` to send each tenth of the cards home."""
    return list(map(sub, _moves_per_stage(start, line), _moves_per_stage(start, par)))


def _moves_per_stage(start: Position, line: Sequence[Move]) -> list[int]:
    home = {card for card in DECK if start.is_home(card)}
    home_at_start, lengths, count = len(home), list[int](), 0
    for card, to in line:
        count += 1
        home = home | {card} if to == HOME else home - {card}
        stages_done = STAGES * (len(home) - home_at_start) // (len(DECK) - home_at_start)
        while len(lengths) < stages_done:
            lengths.append(count)
            count = 0
    return lengths

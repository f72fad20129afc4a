"""A puzzle is a position and a card that must be sent home in the fewest possible taps.

A tap is any legal move, even one that takes a card back from home, with the autoplay that follows.
"""

from dataclasses import dataclass

from winery.engine.cards import Card
from winery.engine.errors import Refusal
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.words import tr

TAPS_BY_GRADE: dict[str, range] = {
    "easy": range(3, 6),
    "medium": range(6, 8),
    "hard": range(8, 10),
    "expert": range(10, 13),
}
"""The number of taps that a puzzle of each difficulty may need."""
LENGTHS = range(TAPS_BY_GRADE["easy"].start, TAPS_BY_GRADE["expert"].stop)


def require_puzzles(rules: Rules) -> None:
    if not rules.is_open:
        raise Refusal(tr("{game} has face-down cards, so it has no puzzles.", game=rules.name))


@dataclass(frozen=True)
class Puzzle:
    position: Position
    goal: Card
    line: tuple[Move, ...]
    """A shortest solution. It lists the moves that the player makes, but not autoplay's."""

    @property
    def taps(self) -> int:
        return len(self.line)

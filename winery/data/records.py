"""A deal, and the small records that are stored as JSON in one column."""

from dataclasses import dataclass
from datetime import date

from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.moves import Move, count_moves
from winery.engine.notation.board_text import read_printed_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.position import Position


@dataclass(frozen=True)
class Rating:
    """The solver's findings on a deal."""

    verdict: str
    line: str = ""
    """The shortest win known."""
    proved: bool = False
    """Whether no shorter one exists."""
    level: int | None = None
    """From 1 to 10. None unless the deal is known to be winnable."""

    @property
    def par(self) -> int | None:
        return count_moves(self.line) or None

    @property
    def is_made(self) -> bool:
        return self.level is not None and self.level <= LAST_MADE_LEVEL


@dataclass(frozen=True)
class Plan:
    """The win that hints are following. Keeping to one is what stops them going in circles."""

    board: str
    line: str

    def rest_from(self, position: Position) -> tuple[Move, ...]:
        """Return the moves still to make, or none if the position is not on the way."""
        here, line = read_printed_board(self.board, position.rules), read_printed_moves(self.line)
        for index, move in enumerate(line):
            if here == position:
                return line[index:]
            here = here.after([move])
        return ()


LAST_STEP = 3


@dataclass(frozen=True)
class Hint:
    """The hint on show, until the next change to the game."""

    step: int
    """1: whether it can be won. 2: which card. 3: the move."""
    move: str | None = None
    """The code of the move to make, or None when the game is lost."""
    back_to: int | None = None
    """When it is lost, how many turns in it was last known to be winnable, if ever."""
    impossible: bool = False
    """Whether the deal itself is proved lost."""
    unasked: bool = False
    """Whether it comes from the coach."""


@dataclass(frozen=True)
class Deal:
    cards: Position
    number: int | None = None
    """The number that deals these cards, if there is one and players may know it."""
    rating: Rating | None = None
    day: date | None = None
    """Set if the cards are the daily deal of that day."""
    daily: str | None = None
    """The id of that daily."""
    imported: bool = False
    """Whether a player brought the cards."""

    @property
    def par(self) -> int | None:
        """The par to show. The low levels have none, nor does a game that depends on luck."""
        if self.rating is None or self.rating.is_made or not self.cards.rules.is_open:
            return None
        return self.rating.par


@dataclass(frozen=True)
class LosingChoice:
    """The position in which a game was lost. Moves are given by their codes."""

    board: str
    played: str
    answer: str
    """One move that keeps the game winnable."""
    losing: str
    """Every move that is proved to lose. All the others are proved to keep it winnable."""

"""Small records that are stored as JSON in one column."""

from dataclasses import dataclass, field

from winery.engine.moves import Move
from winery.engine.notation.board_text import read_printed_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.position import Position

GENTLE = "gentle"
"""The grade below easy. Its deals are made for forgiveness, and have no number."""


@dataclass(frozen=True)
class Rating:
    """What the solver made of a deal."""

    verdict: str
    line: str = ""
    """The shortest win known."""
    proved: bool = False
    """Whether no shorter one exists."""
    difficulty: str | None = None

    @property
    def par(self) -> int | None:
        return self.line.count(">") or None


@dataclass(frozen=True)
class Plan:
    """The win that hints are following. Keeping to one is what stops them going in circles."""

    board: str
    line: str

    def rest_from(self, position: Position) -> tuple[Move, ...]:
        """The moves still to make; none if the position is not on the way."""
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
    """None when the game is lost."""
    back_to: int | None = None
    """When it is lost, how many turns in it was last known to be winnable, if ever."""
    impossible: bool = False
    """Whether the deal itself is proved lost."""
    unasked: bool = False
    """Whether it comes from the coach."""


@dataclass(frozen=True)
class Exercise:
    """What a lesson or a puzzle adds to its game."""

    goal: str
    """A lesson's id, or the code of the card that a puzzle wants home."""
    run: int = 0
    """How many puzzles were solved in a row before this one."""
    remark: str = ""
    """What a lesson says of the last tap."""


@dataclass(frozen=True)
class Deal:
    cards: Position
    number: int | None = None
    """None for cards that came from elsewhere."""
    rating: Rating | None = None


@dataclass(frozen=True)
class Coop:
    """What a shared game adds.

    People appear as their `Entrant.arrival` and not their id, so erasing one leaves no trace here.
    """

    channel_id: int
    take_turns: bool
    movers: list[int] = field(default_factory=list)
    """Who made each turn, played or undone."""
    furthest: int = 0
    """The most turns that the line has had since it was last agreed to go back."""
    votes: dict[str, list[int]] = field(default_factory=dict)
    voted_at: float = 0
    back_to: int = 0
    """The number of turns that the vote to undo would leave."""
    by_vote: bool = False
    """Whether a tap is a vote."""
    round: int = 0
    """How many times the line has changed. A ballot is for one round."""
    backers: list[list[int]] = field(default_factory=list)
    """In a game by vote, who voted for each turn, played or undone."""
    undone_by: int | None = None
    """Who last took a turn back. If it was their own, whoever plays it again has the credit."""

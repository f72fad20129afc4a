"""The solver's results. Every line of moves in them has been checked by playing it."""

from dataclasses import dataclass
from enum import StrEnum

from winery.engine.moves import Move
from winery.engine.position import Position


class Interrupted(Exception):
    """A job was paused for another. It goes on when it is sent again."""


class Verdict(StrEnum):
    WINNABLE = "winnable"
    LOST = "lost"
    """Proved: no position that can be reached is a win."""
    UNKNOWN = "unknown"
    """The search used up its budget."""


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


@dataclass(frozen=True)
class Solution:
    verdict: Verdict
    line: tuple[Move, ...] = ()
    proved_shortest: bool = False
    difficulty: Difficulty | None = None
    seconds: float = 0


Decided = tuple[str, str, float]
"""A verdict, its line as text and the search's seconds: a `Solution` that is quick to send."""


@dataclass(frozen=True)
class Slip:
    """The move that lost a game."""

    turns: int | None
    """After how many turns the game was last shown to be winnable. None if it never was."""
    exact: bool
    """Whether the position after that is proved lost, and not merely unknown."""
    line: tuple[Move, ...] = ()
    """A short win from there."""
    within: int = 0
    """How many moves of the next turn did no harm. The line begins with them."""


@dataclass(frozen=True)
class Detour:
    """A move that lengthened the shortest win known."""

    at: int
    """How many moves came before it."""
    extra: int
    """By how many moves."""
    line: tuple[Move, ...]
    """A win from before it, which saves the `extra` of this and every later detour."""


@dataclass(frozen=True)
class Moment:
    """A point in a game that its review stops at."""

    at: int
    """How many moves had been played."""
    line: tuple[Move, ...]
    """A win from there, which does not begin with the move played."""
    saving: int | None = None
    """By how many moves the move played lengthened the shortest win. None unless proved."""


@dataclass(frozen=True)
class Fork:
    """The position in which a game was lost, with a proved verdict on every legal move."""

    position: Position
    played: Move
    answer: Move
    """A single tap that keeps the game winnable."""
    losing: tuple[Move, ...]
    """A win has been found after every other legal move."""

"""Where a player is in a review."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from winery.data.playing.games import Game
from winery.engine.analysis.steps import step_starts
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.play.game.findings import Outcome, Review
from winery.solver.answers import Moment


@dataclass(frozen=True)
class Page:
    """A position, and the move that comes next."""

    game: Game
    review: Review
    at: int
    """How many of the game's own moves have been played."""
    along: int | None = None
    """How many moves of the better line have followed them. None in the game itself."""

    @classmethod
    def first(cls, game: Game, review: Review) -> Self:
        if review.moments:
            return cls(game, review, review.moments[0].at)
        stopped = review.outcome in (Outcome.WINNABLE, Outcome.UNKNOWN)
        return cls(game, review, len(game.history.moves) if stopped else 0)

    @property
    def exists(self) -> bool:
        if self.along is None:
            return self.at <= len(self.game.history.moves)
        return self.moment is not None and self.along <= self._stops[-1]

    @property
    def moment(self) -> Moment | None:
        return self.review.moment_at(self.at)

    @property
    def played(self) -> int:
        return self.at + (self.along or 0)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every move from the deal, along the line that this page is on."""
        own = self.game.history.moves
        return own[: self.at] + self.moment.line if self.moment and self.along is not None else own

    @property
    def coming(self) -> tuple[Move, ...]:
        return self.moves[self.played :]

    @cached_property
    def position(self) -> Position:
        return self.game.history.start.after(self.moves[: self.played])

    @property
    def back(self) -> Self | None:
        """From the start of a better line, it returns to the game."""
        if self.along == 0:
            return self.in_game(self.at)
        index = bisect_left(self._stops, self._place)
        return self._moved_to(self._stops[index - 1]) if index else None

    @property
    def forward(self) -> Self | None:
        index = bisect_right(self._stops, self._place)
        return self._moved_to(self._stops[index]) if index < len(self._stops) else None

    @property
    def jump(self) -> Self:
        """The next move that mattered, or the first again. With no other, an end of the game."""
        others = [moment.at for moment in self.review.moments if moment.at != self.at]
        if others:
            return self.in_game(next((at for at in others if at > self.at), others[0]))
        return self.in_game(0 if self.at else len(self.game.history.moves))

    def in_game(self, at: int) -> Self:
        return replace(self, at=at, along=None)

    @property
    def _place(self) -> int:
        return self.at if self.along is None else self.along

    def _moved_to(self, place: int) -> Self:
        return self.in_game(place) if self.along is None else replace(self, along=place)

    @cached_property
    def _stops(self) -> list[int]:
        history = self.game.history
        if self.along is None:
            return step_starts(history.start, history.turns)
        if self.game.hides_cards:
            return [0]  # Going along the better line would turn up cards.
        return step_starts(history.start.after(self.moves[: self.at]), [self.moves[self.at :]])

"""Every mode is the same stored game on the same move path. A policy is all that differs."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from winery.data.database import Connection
from winery.data.entrants import Entrant
from winery.data.games import Game
from winery.data.players import Player
from winery.play.club import Caller

LONGEST_THOUGHT = 300
"""A longer gap between moves is a break, and only this many of its seconds count as play."""


class Help(StrEnum):
    HINT = "hint"
    REVIEW = "review"
    COPY = "copying the cards"


@dataclass(frozen=True)
class Seat:
    """A game as one player has it before them, at one moment."""

    caller: Caller
    player: Player
    game: Game
    now: datetime
    context: object = None
    """What the game's policy observes around it."""

    @property
    def private(self) -> bool:
        return self.player.private if self.game.private is None else self.game.private

    @property
    def seconds_since_start(self) -> float:
        return (self.now - self.game.started_at).total_seconds()


def progress_of(entrant: Entrant, game: Game) -> Entrant:
    return replace(
        entrant,
        status=game.status,
        assisted=game.assisted,
        cards_home=game.position.cards_home,
        moves=len(game.history.moves),
        seconds=round(game.seconds),
    )


class Policy:
    """As written here, a solo game's. A `check` raises `Refusal` to say no."""

    def may_play(self, caller: Caller, game: Game) -> bool:
        return caller.id == game.owner_id

    async def begin(self, connection: Connection, game: Game) -> None:
        """Runs in the transaction in which `start_game` stores a game."""

    def hint_needs_consent(self, seat: Seat) -> bool:
        return False

    def check_help(self, seat: Seat, kind: Help) -> None:
        pass

    def amend(self, seat: Seat, after: Game) -> Game:
        """The last word on a change before it is saved."""
        return after

    def seconds_after(self, seat: Seat) -> float:
        """The game's time, were a move made now."""
        gap = (seat.now - seat.game.touched_at).total_seconds()
        return seat.game.seconds + min(max(gap, 0), LONGEST_THOUGHT)

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        """Runs in the transaction that saves a change, so it happens exactly once."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        """The seat with its `context`."""
        return seat

"""Every mode is the same stored game on the same move path. A `Mode` is all that differs."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Generic, Self

from typing_extensions import TypeVar

from winery.data.groups.entrants import Entrant
from winery.data.playing.games import Game
from winery.data.playing.players import Player
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.play.game.actions import Ability, Action
from winery.play.runtime.club import Caller, Club

State = TypeVar("State", default=Any)

LONGEST_THOUGHT = 300
"""A longer gap between moves is a break, and only this many of its seconds count as play."""
_UNOBSERVED: Any = None


@dataclass(frozen=True)
class Seat(Generic[State]):
    """A game as one player has it before them, at one moment."""

    caller: Caller
    player: Player
    game: Game
    now: datetime
    context: State = _UNOBSERVED
    """The mode's state, from `Mode.observe`."""
    notice: str = ""
    """Why the player is at this game, if they asked for another."""
    held: bool = False
    """Whether the action just asked for was only noted, as a vote is, and not carried out."""

    @property
    def private(self) -> bool:
        return self.player.private if self.game.private is None else self.game.private

    @property
    def seconds_since_start(self) -> float:
        return (self.now - self.game.started_at).total_seconds()


@dataclass(frozen=True)
class Allowed:
    """What a seat allows. The one answer enables a button and guards what it does."""

    refused: Mapping[Ability, str]
    """With the reason for each."""
    one_try: bool = False
    """Whether the way out of this game is to give up, and not to take another deal."""
    hint_warning: str | None = None
    """If a hint must be asked for twice, what it would cost."""

    def __contains__(self, ability: Ability) -> bool:
        return ability not in self.refused

    def require(self, ability: Ability) -> None:
        if ability in self.refused:
            raise Refusal(self.refused[ability])

    def without(self, reason: str, *abilities: Ability) -> Self:
        """`{}` in the reason stands for the ability."""
        reasons = {ability: reason.format(ability) for ability in abilities}
        return replace(self, refused={**self.refused, **reasons})


ASSISTED_WARNING = "A hint marks your result assisted, below every unassisted win."


@dataclass(frozen=True)
class Contest:
    """Cards that are being played for a ranking, as they concern one player."""

    name: str
    """Finishes "Those cards are…"."""
    cards: Position
    enter: Callable[[], Awaitable[Seat]]
    """Seats the player at it, or raises `Refusal`."""
    until: str
    """Finishes "There is no hint until…"."""
    entry: Game | None = None
    """Their game in it."""
    settled: bool = False
    """Whether their result is final, so that help can no longer improve it."""
    secret: bool = False
    """Whether even the cards may not be taken elsewhere."""

    def holds(self, cards: Position) -> bool:
        """An endgame has too little of its deal left, so the entry's line is searched too."""
        line = self.entry.history.positions() if self.entry and cards.cards_home else []
        late = (one for one in line if one.cards_home == cards.cards_home)
        return any(same_cards(one, cards) for one in (self.cards, *late))

    def is_entry(self, game_id: int) -> bool:
        return self.entry is not None and self.entry.id == game_id


class Mode(ABC, Generic[State]):
    """As written here, the rules of a solo game. A method says no by raising `Refusal`."""

    forgives_quick_taps = True
    """Whether a tap made before the last one or two were drawn may still be played."""

    @abstractmethod
    async def observe(self, connection: Connection, seat: Seat) -> State:
        """Read the state around a game. Every tap does, so it must be quick."""

    def may_play(self, caller: Caller, game: Game) -> bool:
        return caller.id == game.owner_id

    async def settings(self, connection: Connection, seat: Seat) -> Player:
        """Those that the game is played and drawn with."""
        return seat.player

    async def create(self, connection: Connection, game: Game) -> None:
        """Store whatever goes with a new game, in the transaction that stores the game."""

    def allowed(self, seat: Seat[State]) -> Allowed:
        history, refused = seat.game.history, {Ability.ANSWER: "Only a puzzle has an answer."}
        if not history.turns:
            refused[Ability.UNDO] = "There is no move to undo."
            refused[Ability.REPLAY] = "There is no move to replay."
        if not history.undone:
            refused[Ability.REDO] = "There is no move to redo."
        if not history.position.is_won:
            refused[Ability.CHALLENGE] = "Only a game that is won can be posted as a challenge."
        return Allowed(refused)

    async def hold(self, club: Club, seat: Seat[State], action: Action) -> Seat[State] | None:
        """Deal with an action in place of carrying it out. None lets it go ahead."""
        return None

    def amend(self, seat: Seat[State], action: Action, after: Game) -> Game:
        """The game to save, given what the action made of it."""
        return after

    def seconds_after(self, seat: Seat[State]) -> float:
        """The game's time, were a move made now."""
        gap = (seat.now - seat.game.touched_at).total_seconds()
        return seat.game.seconds + min(max(gap, 0), LONGEST_THOUGHT)

    async def record(self, connection: Connection, seat: Seat[State], after: Game) -> State:
        """Store what follows from a change, in its transaction, and give the state it leaves.

        Every other writer waits meanwhile. Once a game is over, `observe` runs after the commit.
        """
        return seat.context

    def winner_name(self, seat: Seat[State]) -> str:
        """Whom a challenge made from this game is credited to."""
        return seat.caller.name

    async def contests(self, club: Club, connection: Connection, caller: Caller) -> list[Contest]:
        """For `fair_play` to guard."""
        return []

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        """Leave the `marks` that keep erasing one's data from buying another try."""

    async def check_waiting(self, connection: Connection, caller: Caller) -> None:
        """For someone with no game: raise a `Refusal` that leads to one they are waiting for."""

    async def wake(self, club: Club) -> None:
        """Make the changes that time alone has brought. It is called every second."""


def as_an_exercise(rights: Allowed, name: str) -> Allowed:
    """A lesson or a puzzle has a goal of its own, so what concerns a whole game does not apply."""
    return rights.without(
        f"There is no {{}} in a {name}.",
        *(Ability.SHORTCUT, Ability.GIVE_UP, Ability.HINT, Ability.REVIEW, Ability.REPLAY),
        *(Ability.COPY, Ability.SAME_DEAL, Ability.CHALLENGE),
    )


def progress_of(entrant: Entrant, game: Game) -> Entrant:
    return replace(
        entrant,
        status=game.status,
        assisted=game.assisted,
        cards_home=game.position.cards_home,
        moves=len(game.history.moves),
        seconds=round(game.seconds),
    )

"""What a mode is. Every game is stored and changed alike, and a `Mode` is all that differs."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Generic, Self

from typing_extensions import TypeVar

from winery.data.game.games import Game
from winery.data.players.settings import Player, StoredLevel
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.position import Position
from winery.play.game.actions import Ability, Action
from winery.play.runtime.services import Caller, Services
from winery.words import tr

Context = TypeVar("Context", default=Any)

_UNOBSERVED: Any = None


@dataclass(frozen=True)
class Seat(Generic[Context]):
    """One player at one game, at one moment."""

    caller: Caller
    player: Player
    game: Game
    now: datetime
    context: Context = _UNOBSERVED
    """What the game's mode has read about it, in `Mode.observe`."""
    notice: str = ""
    """Why the player is at this game, if they asked for another."""
    action_pending: bool = False
    """Whether the mode has stored the action just asked for, to carry it out later."""
    level: StoredLevel | None = None
    """The player's level, once the game is over, if it is a game that counts."""

    @property
    def new_level(self) -> int | None:
        """The level to which the end of this game moved the player, while that is the latest."""
        own = self.level
        return own.level if own and own.moved_from and own.game_id == self.game.id else None

    @property
    def private(self) -> bool:
        return self.player.private if self.game.private is None else self.game.private

    @property
    def seconds_since_start(self) -> float:
        return (self.now - self.game.started_at).total_seconds()


NO_WAY_BACK = tr("In a ranked game, you cannot go back past a card that you have turned up.")


@dataclass(frozen=True)
class Allowed:
    """What a seat allows. The same value enables a button and guards what the button does."""

    refused: Mapping[Ability, str]
    """Each ability that is refused, with the sentence that says why."""
    one_try: bool = False
    """Whether the way out of this game is to give up, and not to take another deal."""
    hint_warning: str | None = None
    """If a hint must be asked for twice, what it would cost."""
    clock_always_runs: bool = False
    """Whether the game's time counts from its start, with no allowance for breaks."""
    earliest_turn: int = 0
    """The game may go back no further than to when this many turns had been played."""

    def __contains__(self, ability: Ability) -> bool:
        return ability not in self.refused

    def require(self, ability: Ability) -> None:
        if ability in self.refused:
            raise Refusal(self.refused[ability])

    def may_go_back_to(self, turns: int) -> bool:
        return Ability.UNDO in self and turns >= self.earliest_turn

    def require_kept(self, before: History, after: History) -> None:
        """Refuse a change of any kind that takes back or replaces a turn that must stay."""
        if after.turns[: self.earliest_turn] != before.turns[: self.earliest_turn]:
            raise Refusal(NO_WAY_BACK)

    def ranked(self, history: History) -> Self:
        """Make it the player's one try, in which a card that has been turned up stays up."""
        rights = replace(self, one_try=True, earliest_turn=history.last_turning_up)
        if history.turns and rights.earliest_turn == len(history.turns):
            return rights.without(NO_WAY_BACK, Ability.UNDO, Ability.REDIRECT)
        return rights

    def without(self, reason: str, *abilities: Ability) -> Self:
        return self.refusing(dict.fromkeys(abilities, reason))

    def refusing(self, reasons: Mapping[Ability, str]) -> Self:
        """Refuse each ability in its own sentence."""
        return replace(self, refused={**self.refused, **reasons})


ASSISTED_WARNING = tr("A hint marks your result assisted, below every unassisted win.")


@dataclass(frozen=True)
class Contest:
    """Cards that are being played for a ranking, as they concern one player."""

    notice: str
    """A sentence that says which contest the cards belong to."""
    cards: Position
    enter: Callable[[], Awaitable[Seat]]
    """Opens the player's own entry, or raises `Refusal`."""
    wait: str
    """A sentence that says when to try again."""
    entry: Game | None = None
    """Their game in it."""
    settled: bool = False
    """Whether their entry has ended. Their result is then final, unless they have `tries`."""
    secret: bool = False
    """Whether even the cards may not be taken elsewhere."""
    tries: Sequence[Game] = ()
    """While they may still improve on a win, all their games in it."""

    def holds(self, cards: Position) -> bool:
        """Whether these are its cards. An endgame is matched to the positions that they played.

        A face-up board is compared only with what they have seen, or importing would test a guess.
        """
        games = self.tries or [*filter(None, [self.entry])]
        if cards.rules.is_open and not self.cards.rules.is_open:
            return any(same_cards(game.position.seen, cards) for game in games)
        lines = (
            History(one.history.start, one.history.turns + one.history.undone) for one in games
        )
        line = (one for history in lines if cards.cards_home for one in history.positions())
        late = (one for one in line if one.cards_home == cards.cards_home)
        return any(same_cards(one, cards) for one in (self.cards, *late))

    def is_entry(self, game_id: int) -> bool:
        return self.entry is not None and self.entry.id == game_id


@dataclass(frozen=True)
class Traits:
    """What shared code may ask about a mode, in place of its name."""

    shared: bool = False
    """Many people play the one board, in its public post. Each is an `Entrant` of the game."""
    whole_game: bool = True
    """The goal is all 52 cards home. Only such games are listed, and counted in stats."""
    reveals_solution: bool = False
    """Its players are shown another's win, which counts as help with those cards."""
    loss_lowers_level: bool = True


HELP = Ability.HINT, Ability.REVIEW, Ability.REPLAY
REUSE = Ability.COPY, Ability.SAME_DEAL, Ability.CHALLENGE
"""The ways to take a game's cards elsewhere."""
ONLY_IN_A_WHOLE_GAME = *HELP, *REUSE, Ability.SHORTCUT, Ability.GIVE_UP
_WITH_NO_MOVE = {
    Ability.UNDO: tr("There is no move to undo."),
    Ability.REPLAY: tr("There is no move to replay."),
}
_WITH_NOTHING_UNDONE = {Ability.REDO: tr("There is no move to redo.")}
_UNTIL_WON = {Ability.CHALLENGE: tr("Only a game that is won can be posted as a challenge.")}


class Mode(Generic[Context]):
    """The rules of one way to play, by default solo's. A method refuses by raising `Refusal`."""

    traits = Traits()

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Context]:
        """Give the seat its `context`, and any settings that the mode imposes on its `player`.

        It runs for every tap, so it must be quick.
        """
        return seat

    def allowed(self, seat: Seat[Context]) -> Allowed:
        history, refused = seat.game.history, dict[Ability, str]()
        if not history.turns:
            refused |= _WITH_NO_MOVE
        if not history.undone:
            refused |= _WITH_NOTHING_UNDONE
        if not history.position.is_won:
            refused |= _UNTIL_WON
        return Allowed(refused)

    async def on_create(self, connection: Connection, game: Game) -> None:
        """Store whatever goes with a new game, in the transaction that stores the game."""

    async def intercept(
        self, services: Services, seat: Seat[Context], action: Action
    ) -> Seat | None:
        """Handle an action before it is applied. Returning a seat stops it from being applied."""
        return None

    def amend(self, seat: Seat[Context], action: Action, after: Game) -> Game:
        """Return the game to save, given what the action made of it."""
        return after

    async def record(self, connection: Connection, seat: Seat[Context], after: Game) -> Context:
        """Store what follows from a change, in its transaction, and give the new context.

        Every other writer waits meanwhile. Once a game is over, `observe` runs after the commit.
        """
        return seat.context

    async def contests(
        self, services: Services, connection: Connection, caller: Caller, cards: Position | None
    ) -> list[Contest]:
        """Return the contests whose cards `fair_play` must guard.

        Of any that are too many to list, it is enough to return those that may hold `cards`.
        """
        return []

    async def check_waiting(self, connection: Connection, caller: Caller) -> None:
        """Raise a `Refusal` that leads someone with no game to one that they are waiting for."""

    async def stats(self, connection: Connection, player_id: int, today: date) -> Any:
        """Return the player's record in this mode, if any, for its view's `stats_lines`."""

    async def download(self, connection: Connection, player_id: int) -> dict[str, list[Any]]:
        """Return what it keeps about a player outside their own rows, which are included anyway."""
        return {}

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        """Save what must outlast a player's own rows, which are about to be deleted."""

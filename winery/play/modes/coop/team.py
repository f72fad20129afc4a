"""Who is playing a shared game, and the credit that each has earned."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import ClassVar

from winery.data.groups.entrants import Entrant
from winery.data.playing.games import Game, ModeName
from winery.data.sending.posts import Post
from winery.engine.cards import Card
from winery.engine.moves import HOME
from winery.play.game.actions import Action, GiveUp, Redirect, Redo, Rewind, ShowHint, Undo
from winery.play.modes.base import Seat
from winery.play.modes.state import GameState


@dataclass(frozen=True)
class CoopState(GameState):
    """People appear as their `Entrant.arrival` and not their id, so erasing one leaves no trace."""

    mode = ModeName.COOP
    rewinds_need_a_motion: ClassVar[bool] = False
    channel_id: int
    take_turns: bool = False
    movers: list[int] = field(default_factory=list)
    """Who made each turn, played or undone."""
    furthest: int = 0
    """The most turns that the line has had since it was last agreed to go back."""
    votes: dict[str, list[int]] = field(default_factory=dict)
    """Who has voted for each open `Motion`."""
    voted_at: float = 0
    back_to: int = 0
    """The number of turns that the motion to undo would leave."""
    undone_by: int | None = None
    """Who last took a turn back. If it was their own, whoever plays it again has the credit."""

    def credited_with(self, turn: int) -> list[int]:
        return self.movers[turn : turn + 1]


@dataclass(frozen=True)
class Team:
    """Those who have moved or voted in a shared game."""

    members: dict[int, Entrant]
    """By arrival."""
    post: Post | None
    starter_has_not_moved: bool = False
    """They count towards a majority all the same."""

    @property
    def majority(self) -> int:
        return (len(self.members) + self.starter_has_not_moved) // 2 + 1

    def arrival_of(self, player_id: int) -> int | None:
        return next((n for n, one in self.members.items() if one.player_id == player_id), None)

    def credits(self, game: Game) -> list[Entrant]:
        """Each member's moves in the line and the cards those sent home, the busiest first.

        A card counts once, for whoever first sent it.
        """
        state, moves, home, sent = CoopState.of(game), Counter[int](), Counter[int](), set[Card]()
        for index, turn in enumerate(game.history.turns):
            new = {move.card for move in turn if move.to == HOME} - sent
            sent |= new
            for mover in state.credited_with(index):
                moves[mover] += 1
                home[mover] += sum(map(game.position.is_home, new))
        credited = (
            replace(one, moves=moves[n], cards_home=home[n]) for n, one in self.members.items()
        )
        return sorted(credited, key=lambda one: (-one.moves, -one.cards_home))


def is_in_charge(seat: Seat) -> bool:
    return seat.caller.moderator or seat.caller.id == seat.game.owner_id


def turns_kept(before: Game, action: Action) -> int | None:
    """How many old turns precede those that this action makes. None if it makes no new turn."""
    if isinstance(action, Undo | Redo | Rewind | GiveUp | ShowHint):
        return None
    return len(before.history.turns) - isinstance(action, Redirect)

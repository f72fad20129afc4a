"""Who is playing a shared game, their credit, and what only their majority may do."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import ClassVar

from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, ModeName
from winery.data.posts import Post
from winery.engine.cards import Card
from winery.engine.errors import Refusal
from winery.engine.moves import HOME
from winery.play.game.actions import Action, GiveUp, Redirect, Redo, Rewind, ShowHint, Undo
from winery.play.modes.base import Seat
from winery.play.modes.state import GameState
from winery.words import tr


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


FREE_UNDOS = 3
"""How many turns back from the furthest point anyone may go alone."""
VOTE_SECONDS = 300


class Motion(StrEnum):
    """The values are stored, and are in buttons' ids."""

    RESTART = "restart"
    GIVE_UP = "give up"
    UNDO = "undo further"


_NOT_ALONE = {
    Motion.RESTART: tr("It takes the starter, a moderator or most who have moved to restart."),
    Motion.GIVE_UP: tr("It takes the starter, a moderator or most who have moved to give up."),
    Motion.UNDO: tr("It takes the starter, a moderator or most who have moved to undo further."),
}


def open_votes(seat: Seat[Team]) -> dict[str, list[int]]:
    """Only those of present members: erasing one's data and coming back is no second vote."""
    state, members = CoopState.of(seat.game), seat.context.members
    if seat.now.timestamp() - state.voted_at >= VOTE_SECONDS:
        return {}
    return {motion: [n for n in by if n in members] for motion, by in state.votes.items()}


def motion_needed(before: Game, action: Action, after: Game) -> Motion | None:
    if isinstance(action, GiveUp):
        return Motion.GIVE_UP
    if not isinstance(action, Undo | Rewind):
        return None
    state, turns = CoopState.of(before), len(after.history.turns)
    always = state.rewinds_need_a_motion and isinstance(action, Rewind)
    if turns == 0 and (len(before.history.turns) > 1 or always):
        return Motion.RESTART
    return Motion.UNDO if always or turns < state.furthest - FREE_UNDOS else None


def action_for(seat: Seat[Team], motion: Motion) -> Action:
    """What seconding an open motion asks for."""
    state = CoopState.of(seat.game)
    if motion not in open_votes(seat):
        raise Refusal(tr("That vote has lapsed."))
    if motion is Motion.GIVE_UP:
        return GiveUp()
    return Rewind(state.back_to if motion is Motion.UNDO else 0)


def still_undecided(seat: Seat[Team], motion: Motion, after: Game) -> Game | None:
    """The game unchanged but for the caller's vote. None if the motion is carried."""
    if is_in_charge(seat):
        return None
    state, team = CoopState.of(seat.game), seat.context
    if (arrival := team.arrival_of(seat.caller.id)) is None:
        raise Refusal(_NOT_ALONE[motion])
    votes = open_votes(seat)
    if motion is Motion.UNDO and state.back_to != len(after.history.turns):
        state, votes[motion] = replace(state, back_to=len(after.history.turns)), []
    votes[motion] = sorted({arrival, *votes.get(motion, ())})
    if len(votes[motion]) >= team.majority:
        return None
    return replace(state, votes=votes, voted_at=seat.now.timestamp()).stored_in(seat.game)


def with_motions_closed(seat: Seat[Team], after: Game, carried: Motion | None) -> Game:
    """Play has gone on, so the open motions lapse."""
    state, turns = CoopState.of(after), len(after.history.turns)
    if turns < len(seat.game.history.turns):
        state = replace(state, undone_by=seat.context.arrival_of(seat.caller.id))
    furthest = turns if carried else max(state.furthest, turns)
    return replace(state, furthest=furthest, votes={}).stored_in(after)

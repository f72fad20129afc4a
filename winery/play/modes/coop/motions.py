"""What one person may not do alone to a shared game, and the majority that it takes."""

from dataclasses import replace
from enum import StrEnum

from winery.data.playing.games import Game
from winery.engine.errors import Refusal
from winery.play.game.actions import Action, GiveUp, Rewind, Undo
from winery.play.modes.base import Seat
from winery.play.modes.coop.team import CoopState, Team, is_in_charge
from winery.words import tr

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

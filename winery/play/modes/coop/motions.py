"""What one person may not do alone to a shared game, and the votes that it takes."""

from dataclasses import replace
from enum import StrEnum

from winery.data.playing.games import Game
from winery.engine.errors import Refusal
from winery.play.game.actions import Action, GiveUp, Rewind, Undo
from winery.play.modes.base import Seat
from winery.play.modes.coop.team import Team, state

FREE_UNDOS = 3
"""How many turns back from the furthest point anyone may go alone."""
VOTE_SECONDS = 300


class Motion(StrEnum):
    RESTART = "restart"
    GIVE_UP = "give up"
    UNDO = "undo further"


def open_votes(seat: Seat, crew: Team) -> dict[str, list[int]]:
    """Only those of present members: erasing one's data and coming back is no second vote."""
    coop = state(seat.game)
    if seat.now.timestamp() - coop.voted_at >= VOTE_SECONDS:
        return {}
    return {motion: [n for n in by if n in crew.members] for motion, by in coop.votes.items()}


def motion_of(before: Game, action: Action, turns: int) -> Motion | None:
    """The vote needed by an action that would leave `turns` turns; None if it needs none."""
    if isinstance(action, GiveUp):
        return Motion.GIVE_UP
    if not isinstance(action, Undo | Rewind):
        return None
    skips_the_ballot = state(before).by_vote and isinstance(action, Rewind)
    if turns == 0 and (len(before.history.turns) > 1 or skips_the_ballot):
        return Motion.RESTART
    return Motion.UNDO if skips_the_ballot or turns < state(before).furthest - FREE_UNDOS else None


def action_for(seat: Seat[Team], motion: Motion) -> Action:
    """What seconding an open vote asks for."""
    if motion not in open_votes(seat, seat.context):
        raise Refusal("That vote has lapsed.")
    if motion is Motion.GIVE_UP:
        return GiveUp()
    return Rewind(state(seat.game).back_to if motion is Motion.UNDO else 0)


def with_vote(seat: Seat[Team], motion: Motion, after: Game) -> Game | None:
    """The game unchanged but for this vote; None if the vote carries the motion."""
    coop, team = state(seat.game), seat.context
    if (arrival := team.arrival_of(seat.caller.id)) is None:
        raise Refusal(f"It takes the starter, a moderator or most who have moved to {motion}.")
    votes = open_votes(seat, team)
    if motion is Motion.UNDO and coop.back_to != len(after.history.turns):
        coop, votes[motion] = replace(coop, back_to=len(after.history.turns)), []
    votes[motion] = sorted({arrival, *votes.get(motion, ())})
    if len(votes[motion]) >= team.majority:
        return None
    return replace(seat.game, coop=replace(coop, votes=votes, voted_at=seat.now.timestamp()))

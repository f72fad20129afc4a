"""What a game by vote changes in a shared game's rules."""

from dataclasses import replace
from datetime import date

from winery.data.groups.ballots import load_ballots
from winery.data.playing.games import Game, Status
from winery.data.sending.posts import raise_revision
from winery.data.storage.database import Connection
from winery.play.game.actions import (
    Action,
    Follow,
    ReadLine,
    Redirect,
    Redo,
    TakeShortcut,
    Tap,
    Undo,
)
from winery.play.modes.base import Seat
from winery.play.modes.coop.mode import CoopMode
from winery.play.modes.coop.motions import motion_needed, still_undecided, with_motions_closed
from winery.play.modes.coop.team import Team, turns_kept
from winery.play.modes.vote.ballots import ACTIVE_FOR, Elected, Voters, VoteState, cast
from winery.play.runtime.club import Club
from winery.play.sending.outbox import enqueue
from winery.play.sending.posts import EDIT_DELAY, EditPost

_VOTED_ON = Tap | Follow | ReadLine | Redirect | TakeShortcut | Undo | Redo


class VoteMode(CoopMode):
    """Its context is `Voters`."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Team]:
        seat = await super().observe(connection, seat)
        ballots = await load_ballots(connection, seat.game.id, seat.now - ACTIVE_FOR)
        return replace(seat, context=Voters(**vars(seat.context), ballots=ballots))

    async def intercept(self, club: Club, seat: Seat[Team], action: Action) -> Seat | None:
        await super().intercept(club, seat, action)
        return await cast(club, seat, action) if isinstance(action, _VOTED_ON) else None

    def amend(self, seat: Seat[Team], action: Action, after: Game) -> Game:
        if not isinstance(action, Elected):
            after = super().amend(seat, action, after)
            has_moved = after.is_over or after.history != seat.game.history
            return _in_next_round(after) if has_moved else after
        motion = motion_needed(seat.game, action.action, after)
        is_alone = len(action.backers) == 1
        if motion and is_alone and (undecided := still_undecided(seat, motion, after)):
            return _in_next_round(undecided)
        if (kept := turns_kept(seat.game, action.action)) is not None:
            state = VoteState.of(after)
            after = replace(state, backers=[*state.backers[:kept], action.backers]).stored_in(after)
        return _in_next_round(with_motions_closed(seat, after, motion))

    async def record(self, connection: Connection, seat: Seat[Team], after: Game) -> Team:
        """Its post counts its own revisions, since a ballot changes the post and not the game."""
        await raise_revision(connection, [after.id])
        await enqueue(connection, EditPost(after.id), seat.now + EDIT_DELAY)
        return (await self.observe(connection, replace(seat, game=after))).context

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Status]:
        """Co-op's own count includes these games."""
        return []


MODE = VoteMode()


def _in_next_round(game: Game) -> Game:
    state = VoteState.of(game)
    return replace(state, round=state.round + 1).stored_in(game)

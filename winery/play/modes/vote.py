"""Co-op by vote: a tap is a ballot, and the leading move is played when its round closes."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import partial

from winery.data.game.games import Game, ModeName, Status
from winery.data.modes.vote import Ballot, games_to_count, load_ballots, mark_counted, save_ballot
from winery.data.players.settings import lock_player
from winery.data.posts import load_post, raise_revision
from winery.data.records import LAST_STEP, Hint
from winery.data.storage.database import Connection
from winery.engine.analysis.shortcuts import ShortcutKind
from winery.engine.errors import Refusal
from winery.engine.moves import MOVES
from winery.engine.taps import seen_stock_moves
from winery.play.game import actions
from winery.play.game.actions import Action, Redirect, Redo, TakeShortcut, Tap, Undo
from winery.play.game.seats import Stale, act, observe, select_game, spectators_seat
from winery.play.modes import coop
from winery.play.modes.base import Seat
from winery.play.modes.coop import CoopMode, CoopState, Team
from winery.play.outbox import enqueue
from winery.play.posts import EDIT_DELAY, EditPost, redraw
from winery.play.runtime.services import Caller, Services, for_each
from winery.words import tr

WINDOW = timedelta(seconds=10)
"""How long a round stays open after its first ballot."""
_TALLIES = (timedelta(seconds=2), timedelta(seconds=6))
"""When in the window the tally is redrawn, however many vote."""
_ACTIVE_FOR = timedelta(minutes=1)
"""How long after voting someone is still waited for."""


@dataclass(frozen=True)
class VoteState(CoopState):
    mode = ModeName.VOTE
    rewinds_need_a_motion = True
    round: int = 0
    """How many times the line has changed. A ballot is for one round."""
    backers: list[list[int]] = field(default_factory=list)
    """Who voted for each turn, played or undone."""

    def credited_with(self, turn: int) -> list[int]:
        return self.backers[turn]


@dataclass(frozen=True)
class Voters(Team):
    ballots: list[Ballot]
    """Each recent voter's latest ballot."""
    post_revision: int
    """It is not the game's, since a ballot changes the post and no game."""


@dataclass(frozen=True)
class Elected(Action):
    """What a round chose, with the arrivals of those who voted for it."""

    selects_game = False
    action: Action
    backers: list[int]

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return self.action(game, autoplay)


def tally(seat: Seat) -> list[tuple[Action, list[Ballot]]]:
    """Return this round's choices, the leader first. Of two that tie, the earlier leads."""
    by_choice: dict[str, list[Ballot]] = {}
    this_round = VoteState.of(seat.game).round
    for ballot in seat.context.ballots:
        if ballot.round == this_round and ballot.closes_at:
            by_choice.setdefault(ballot.choice, []).append(ballot)
    ordered = sorted(by_choice.items(), key=lambda choice: -len(choice[1]))
    return [(_read_choice(choice), ballots) for choice, ballots in ordered]


def round_closes_at(seat: Seat) -> datetime | None:
    """Return when this round is counted, or None before its first ballot."""
    return next((ballots[0].closes_at for _, ballots in tally(seat)), None)


async def _cast(services: Services, seat: Seat, action: Action) -> Seat[Voters]:
    """Store a ballot in place of the caller's last, and play it if all recent voters agree."""
    game, caller, choice = seat.game, seat.caller, _write_choice(seat, action)
    this_round = VoteState.of(game).round
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        await raise_revision(connection, [game.id])
        seat = await observe(connection, seat)
        if seat.context.arrival_of(caller.id) is None:
            await coop.join_team(connection, seat, seat.context.post_revision)
        closes_at = round_closes_at(seat) or seat.now + WINDOW
        ballot = Ballot(game.id, caller.id, this_round, choice, seat.now, closes_at)
        await save_ballot(connection, ballot)
        await enqueue(connection, EditPost(game.id), _next_tally(closes_at, seat.now))
        await select_game(connection, seat)
        seat = await observe(connection, seat)
    is_under_way = this_round and seat.now - game.touched_at < _ACTIVE_FOR
    if is_under_way and len(tally(seat)[0][1]) == len(seat.context.ballots):
        with suppress(Stale):
            return await _play_the_leader(services, seat, caller)
    return replace(seat, action_pending=True)


async def count_closed_rounds(services: Services) -> None:
    async with services.database.read() as connection:
        due = await games_to_count(connection, services.now())
    await for_each(due, partial(_count, services))


async def _count(services: Services, game_id: int) -> None:
    seat = await spectators_seat(services, game_id)
    state, closes_at = VoteState.of(seat.game), round_closes_at(seat)
    has_closed = closes_at is not None and closes_at <= seat.now
    if has_closed:
        first_voter = seat.context.members[seat.context.arrival_of(tally(seat)[0][1][0].player_id)]
        caller = Caller(first_voter.player_id, first_voter.name, channel_id=state.channel_id)
        try:
            await _play_the_leader(services, seat, caller)
        except Stale:
            return
        except Refusal:  # The game is over, or as long as a game can be.
            pass
    async with services.database.write() as connection:
        await mark_counted(connection, game_id, state.round + has_closed)
        if has_closed:  # Until the board is redrawn, every tap on it is too late.
            await redraw(connection, [game_id], services.now())


async def _play_the_leader(services: Services, seat: Seat, caller: Caller) -> Seat[Voters]:
    (action, ballots), hint = tally(seat)[0], seat.game.hint
    if isinstance(action, Tap) and hint == Hint(LAST_STEP, action.move.code):
        action = actions.Follow(action.move)  # The hint then goes on to its next move.
    arrivals = (seat.context.arrival_of(ballot.player_id) for ballot in ballots)
    elected = Elected(action, [arrival for arrival in arrivals if arrival is not None])
    return await act(services, caller, elected, seat.game.id, seat.game.revision)


def _next_tally(closes_at: datetime, now: datetime) -> datetime:
    """Return when to redraw the tally.

    After the last tally, the edit that shows the move comes first and takes this one's place.
    """
    times = (closes_at - WINDOW + after for after in _TALLIES)
    return next((time for time in times if time > now), max(closes_at, now) + EDIT_DELAY)


def _write_choice(seat: Seat, action: Action) -> str:
    """Write a ballot's choice, the same however it was asked for. Refuse one that is illegal."""
    before, after = seat.game.history, action(seat.game, seat.player.autoplay).history
    match action:
        case Undo():
            return "undo"
        case Redo():
            return "redo"
        case Redirect(move):
            return f"instead {move.code}"
        case TakeShortcut(kind):
            return f"shortcut {kind}"
    if after.turns and (move := after.turns[-1][0]) in seen_stock_moves(before.position):
        from_stock = before.tap(move, autoplay=seat.player.autoplay)
        if from_stock.moves == after.moves:  # The draws that reach the card are part of its move.
            return f"tap {move.code}"
    if len(after.turns) != len(before.turns) + 1 or after.ends_in_shortcut:
        raise Refusal(tr("This game is played by vote, so give one move at a time."))
    return f"tap {after.turns[-1][0].code}"


def _read_choice(choice: str) -> Action:
    match choice.split():
        case ["tap", code]:
            return Tap(MOVES[code])
        case ["instead", code]:
            return Redirect(MOVES[code])
        case ["shortcut", kind]:
            return TakeShortcut(ShortcutKind(kind))
    return Undo() if choice == "undo" else Redo()


_VOTED_ON = Tap | actions.Follow | actions.ReadLine | Redirect | TakeShortcut | Undo | Redo


class VoteMode(CoopMode):
    """Co-op in which a move is a ballot. Its seats' context is `Voters`."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Team]:
        seat = await super().observe(connection, seat)
        ballots = await load_ballots(connection, seat.game.id, seat.now - _ACTIVE_FOR)
        post = await load_post(connection, seat.game.id)
        voters = Voters(seat.context.members, ballots, post.revision if post else 0)
        return replace(seat, context=voters)

    async def intercept(self, services: Services, seat: Seat[Team], action: Action) -> Seat | None:
        await super().intercept(services, seat, action)
        return await _cast(services, seat, action) if isinstance(action, _VOTED_ON) else None

    def amend(self, seat: Seat[Team], action: Action, after: Game) -> Game:
        if not isinstance(action, Elected):
            after = super().amend(seat, action, after)
            has_moved = after.is_over or after.history != seat.game.history
            return _in_next_round(after) if has_moved else after
        motion = coop.motion_needed(seat.game, action.action, after)
        is_alone = len(action.backers) == 1
        if motion and is_alone and (undecided := coop.still_undecided(seat, motion, after)):
            return _in_next_round(undecided)
        if (kept := coop.turns_kept(seat.game, action.action)) is not None:
            state = VoteState.of(after)
            added = [action.backers] * (len(after.history.turns) - kept)
            after = replace(state, backers=state.backers[:kept] + added).stored_in(after)
        voters = [seat.context.arrival_of(one.player_id) for _, by in tally(seat) for one in by]
        return _in_next_round(coop.with_motions_closed(seat, after, motion, voters))

    async def record(self, connection: Connection, seat: Seat[Team], after: Game) -> Team:
        await raise_revision(connection, [after.id])
        await enqueue(connection, EditPost(after.id), seat.now + EDIT_DELAY)
        return (await self.observe(connection, replace(seat, game=after))).context

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Status]:
        """Return nothing, since co-op's own count includes these games."""
        return []


def _in_next_round(game: Game) -> Game:
    state = VoteState.of(game)
    return replace(state, round=state.round + 1).stored_in(game)

"""A shared game's rules."""

from dataclasses import replace
from itertools import pairwise

from winery.data.groups.ballots import load_ballots
from winery.data.groups.entrants import Entrant, load_entrants, save_entrant
from winery.data.playing.games import Game, ModeName
from winery.data.playing.players import Player, load_player
from winery.data.records import Coop
from winery.data.sending.posts import insert_post, load_post, raise_revision
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.rules import Rules
from winery.play.game.actions import Action, Redirect, Redo, Rewind, ShowHint, Undo
from winery.play.game.changes import start_game
from winery.play.game.dealing import choose_deal
from winery.play.game.fair_play import InContest, contest_with
from winery.play.game.once import only_once
from winery.play.game.seats import Elsewhere, take_seat
from winery.play.modes.base import Allowed, Mode, Seat
from winery.play.modes.coop.ballots import PLAYING_FOR, VOTED_ON, Elected, cast, count_closed_rounds
from winery.play.modes.coop.motions import FREE_UNDOS, motion_of, open_votes, with_vote
from winery.play.modes.coop.team import Team, is_in_charge, state
from winery.play.modes.solo import usual_grade
from winery.play.players.people import enrol
from winery.play.runtime.club import Caller, Club
from winery.play.sending.posts import PACE, changed


def is_stranded(seat: Seat[Team], message_id: int) -> bool:
    """Whether this message is the post, and an edit that should have reached it has not."""
    post, overdue = seat.context.post, seat.now > seat.game.touched_at + PACE
    return bool(
        post and post.message_id in (message_id, None) and post.shown < post.revision and overdue
    )


class CoopMode(Mode[Team]):
    forgives_quick_taps = False  # What moved meanwhile may be someone else's doing.

    async def observe(self, connection: Connection, seat: Seat) -> Team:
        game = seat.game
        members = {one.arrival: one for one in await load_entrants(connection, game.id)}
        looks_on = game.owner_id not in (0, *(one.player_id for one in members.values()))
        ballots = (
            await load_ballots(connection, game.id, seat.now - PLAYING_FOR)
            if state(game).by_vote
            else []
        )
        return Team(members, await load_post(connection, game.id), looks_on, ballots)

    def may_play(self, caller: Caller, game: Game) -> bool:
        if caller.channel_id != state(game).channel_id:
            raise Elsewhere
        return True

    async def settings(self, connection: Connection, seat: Seat) -> Player:
        """The starter's, so that the board does not change with each mover."""
        starter = await load_player(connection, seat.game.owner_id)
        return replace(starter, id=seat.player.id, game_id=seat.player.game_id)

    async def create(self, connection: Connection, game: Game) -> None:
        await insert_post(connection, game.id, game.mode)

    def allowed(self, seat: Seat[Team]) -> Allowed:
        unhelped = not (seat.game.assisted or seat.game.is_over)
        warning = "It marks the game assisted for everyone in it." if unhelped else None
        return replace(super().allowed(seat), hint_warning=warning)

    async def hold(self, club: Club, seat: Seat[Team], action: Action) -> Seat[Team] | None:
        is_ballot = state(seat.game).by_vote and isinstance(action, VOTED_ON)
        return await cast(club, seat, action) if is_ballot else None

    def amend(self, seat: Seat[Team], action: Action, after: Game) -> Game:
        coop, turns = state(after), len(after.history.turns)
        backers = action.backers if isinstance(action, Elected) else []
        action = action.action if isinstance(action, Elected) else action
        # Any change makes the others' buttons stale, so asking again must not count as one.
        if isinstance(action, ShowHint):
            if after.hint == seat.game.hint:
                raise Refusal("That is as far as a hint goes; it is on the board.")
            return after
        if motion := motion_of(seat.game, action, turns):
            agreed = len(backers) > 1 or is_in_charge(seat)
            if not agreed and (waiting := with_vote(seat, motion, after)):
                is_repeat = state(waiting).votes == open_votes(seat, seat.context)
                if is_repeat and state(waiting).back_to == coop.back_to and not backers:
                    raise Refusal("You have voted for that already.")
                return replace(
                    waiting, coop=replace(state(waiting), round=coop.round + bool(backers))
                )
            coop = replace(coop, furthest=turns)
        elif not isinstance(action, Undo | Redo | Rewind | Redirect):
            coop, kept = _credited(seat, after, backers), len(seat.game.history.turns)
            withdrawn = state(after).movers[kept : kept + 1] == [coop.undone_by]
            redone = _as_redone(seat.game.history, after.history)
            if redone and not (backers or withdrawn):
                coop, after = state(after), replace(after, history=redone)
        if turns < len(seat.game.history.turns):
            coop = replace(coop, undone_by=seat.context.arrival_of(seat.caller.id))
        # Play has gone on, so the open votes lapse.
        coop = replace(coop, furthest=max(coop.furthest, turns), votes={}, round=coop.round + 1)
        return replace(after, coop=coop)

    async def record(self, connection: Connection, seat: Seat[Team], after: Game) -> Team:
        if state(after).by_vote:
            await raise_revision(connection, [after.id], seat.now + PACE)
            return await self.observe(connection, replace(seat, game=after))
        team = seat.context
        if (arrival := seat.game.revision) in state(after).movers:
            newcomer = Entrant(after.id, seat.caller.id, seat.caller.name, arrival)
            await save_entrant(connection, newcomer)
            await enrol(connection, seat.caller, seat.now)
            looks_on = team.starter_looks_on and seat.caller.id != after.owner_id
            team = replace(
                team, members=team.members | {arrival: newcomer}, starter_looks_on=looks_on
            )
        await changed(connection, after.id, after.revision, seat.now)
        return team

    def winner_name(self, seat: Seat[Team]) -> str:
        if seat.context.arrival_of(seat.caller.id) is None:
            raise Refusal("Only someone who played in this game can post it as a challenge.")
        return f"{seat.caller.name} and friends"

    async def wake(self, club: Club) -> None:
        await count_closed_rounds(club)


MODE = CoopMode()


async def start_coop(
    club: Club,
    caller: Caller,
    rules: Rules,
    number: int | None,
    difficulty: str | None,
    take_turns: bool,
    by_vote: bool = False,
) -> Seat[Team]:
    if take_turns and by_vote:
        raise Refusal("In a game by vote everyone has every turn, so choose vote or take_turns.")
    if number is None and difficulty is None:
        difficulty, _ = await usual_grade(club, caller, rules)
    deal = await choose_deal(club, rules, number, difficulty, caller.id)
    if contest := await contest_with(club, caller, deal.cards):
        raise InContest(contest, "they cannot be played together")
    coop = Coop(caller.channel_id or 0, take_turns, by_vote=by_vote)
    return await start_game(club, caller, deal, private=False, mode=ModeName.COOP, coop=coop)


async def another_coop(club: Club, caller: Caller, game_id: int | None) -> Seat[Team]:
    """Like that one, and only one however many ask."""
    seat = await take_seat(club, caller, game_id)
    last, coop = seat.game, seat.game.coop or Coop(0, take_turns=False)
    async with club.database.write() as connection:
        await only_once(connection, seat, "again", "The next game is on the table already, below.")
    difficulty = last.rating.difficulty if last.rating else None
    return await start_coop(
        club, caller, last.rules, None, difficulty, coop.take_turns, coop.by_vote
    )


def _as_redone(before: History, after: History) -> History | None:
    """If the new turns only repeat undone ones, which then stay with those who first made them."""
    new = after.turns[len(before.turns) :]
    if new != before.undone[: len(new)]:
        return None
    return replace(after, undone=before.undone[len(new) :])


def _credited(seat: Seat[Team], after: Game, backers: list[int]) -> Coop:
    """With the new turns put down to the caller, or to those who voted for them."""
    coop, kept = state(after), len(seat.game.history.turns)
    added = len(after.history.turns) - kept
    if backers:
        return replace(
            coop, movers=[*coop.movers[:kept], backers[0]], backers=[*coop.backers[:kept], backers]
        )
    if added > FREE_UNDOS and not is_in_charge(seat):
        raise Refusal(f"Type {FREE_UNDOS} moves at most, so that the others could undo them.")
    arrival = seat.context.arrival_of(seat.caller.id)
    movers = coop.movers[:kept] + [seat.game.revision if arrival is None else arrival] * added
    if coop.take_turns and any(a == b for a, b in pairwise(movers[max(kept - 1, 0) :])):
        raise Refusal("In this game nobody moves twice in a row; it is someone else's turn.")
    return replace(coop, movers=movers)

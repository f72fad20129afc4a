"""Co-op: one board that a whole channel plays, with rules that keep one person from wrecking it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from itertools import pairwise
from typing import Any, ClassVar

from winery.data.game.entrants import Entrant, load_entrants, save_entrant, shared_games_joined
from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.players.settings import load_player
from winery.data.posts import insert_post
from winery.data.storage.database import Connection
from winery.engine.cards import Card
from winery.engine.errors import Refusal
from winery.engine.moves import HOME
from winery.engine.rules import Rules
from winery.engine.taps import seen_stock_moves
from winery.play.game.actions import Ability, Action, GiveUp, Redirect, Redo, Rewind, ShowHint, Undo
from winery.play.game.creating import Precheck, start_game
from winery.play.game.dealing import AskedLevel, choose_deal
from winery.play.game.fair_play import InContest, contest_with
from winery.play.game.once import ON_THE_TABLE, only_once
from winery.play.game.seats import Elsewhere, take_seat
from winery.play.modes.base import Allowed, Mode, Seat, Traits
from winery.play.modes.state import GameState
from winery.play.players.levels import own_level
from winery.play.players.membership import enrol
from winery.play.posts import changed
from winery.play.runtime.services import Caller, Services
from winery.words import tr, tr_count


@dataclass(frozen=True)
class CoopState(GameState):
    """What a shared game stores.

    People appear as their `Entrant.arrival` and not their id, so erasing one leaves no trace.
    """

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
    played_at: dict[int, float] = field(default_factory=dict)
    """When each member who has played lately last did."""

    def credited_with(self, turn: int) -> list[int]:
        return self.movers[turn : turn + 1]


@dataclass(frozen=True)
class Team:
    """Those who have moved or voted in a shared game."""

    members: dict[int, Entrant]
    """Each member, by their `arrival`."""

    def arrival_of(self, player_id: int) -> int | None:
        return next((n for n, one in self.members.items() if one.player_id == player_id), None)

    def credits(self, game: Game) -> list[Entrant]:
        """Return the members, busiest first, with their moves and the cards that those sent home.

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


async def join_team(connection: Connection, seat: Seat, arrival: int) -> Entrant:
    newcomer = Entrant(seat.game.id, seat.caller.id, seat.caller.name, arrival)
    await save_entrant(connection, newcomer)
    await enrol(connection, seat.caller, seat.now)
    return newcomer


def is_in_charge(seat: Seat) -> bool:
    return seat.caller.moderator or seat.caller.id == seat.game.owner_id


def turns_kept(before: Game, action: Action) -> int | None:
    """Count the old turns before those that this action makes, or return None if it makes none."""
    if isinstance(action, Undo | Redo | Rewind | GiveUp | ShowHint):
        return None
    return len(before.history.turns) - isinstance(action, Redirect)


_FREE_UNDOS = 3
"""How many turns back from the furthest point anyone may go alone."""
VOTE_SECONDS = 300
_PLAYING_SECONDS = 600
"""How long after their last move someone still counts towards a majority."""


class Motion(StrEnum):
    """Something that takes a majority. The values are stored, and are in buttons' ids."""

    RESTART = "restart"
    GIVE_UP = "give up"
    UNDO = "undo further"


_NOT_ALONE = tr("It takes the starter, a moderator or most who are playing to do that.")


def open_votes(seat: Seat[Team]) -> dict[str, list[int]]:
    """Return who has voted for each open motion.

    Only present members count, so that erasing one's data and coming back gives no second vote.
    """
    state, members = CoopState.of(seat.game), seat.context.members
    if seat.now.timestamp() - state.voted_at >= VOTE_SECONDS:
        return {}
    return {motion: [n for n in by if n in members] for motion, by in state.votes.items()}


def majority(seat: Seat[Team], votes: dict[str, list[int]]) -> int:
    """Return how many votes carry a motion: most of those who have played lately or are voting.

    One is enough only if nobody else has a share in the game. Starting it counts as playing.
    """
    game, team, since = seat.game, seat.context, seat.now.timestamp() - _PLAYING_SECONDS
    lately = {n for n, at in CoopState.of(game).played_at.items() if at > since}
    playing = len(lately.union(*votes.values()) & team.members.keys())
    only_started = bool(game.owner_id) and team.arrival_of(game.owner_id) is None
    playing += only_started and seat.seconds_since_start < _PLAYING_SECONDS
    return max(playing // 2 + 1, min(2, len(team.members) + only_started))


def motion_needed(before: Game, action: Action, after: Game) -> Motion | None:
    if isinstance(action, GiveUp):
        return Motion.GIVE_UP
    if not isinstance(action, Undo | Rewind):
        return None
    state, turns = CoopState.of(before), len(after.history.turns)
    always = state.rewinds_need_a_motion and isinstance(action, Rewind)
    if turns == 0 and (len(before.history.turns) > 1 or always):
        return Motion.RESTART
    return Motion.UNDO if always or turns < state.furthest - _FREE_UNDOS else None


def action_for(seat: Seat[Team], motion: Motion) -> Action:
    """Return the action that seconds an open motion."""
    state = CoopState.of(seat.game)
    if motion not in open_votes(seat):
        raise Refusal(tr("That vote has lapsed."))
    if motion is Motion.GIVE_UP:
        return GiveUp()
    return Rewind(state.back_to if motion is Motion.UNDO else 0)


def still_undecided(seat: Seat[Team], motion: Motion, after: Game) -> Game | None:
    """Return the game with only the caller's vote added, or None if the motion is carried."""
    if is_in_charge(seat):
        return None
    state, team = CoopState.of(seat.game), seat.context
    if (arrival := team.arrival_of(seat.caller.id)) is None:
        raise Refusal(_NOT_ALONE)
    votes = open_votes(seat)
    if motion is Motion.UNDO and state.back_to != len(after.history.turns):
        state, votes[motion] = replace(state, back_to=len(after.history.turns)), []
    votes[motion] = sorted({arrival, *votes.get(motion, ())})
    if len(votes[motion]) >= majority(seat, votes):
        return None
    return replace(state, votes=votes, voted_at=seat.now.timestamp()).stored_in(seat.game)


def with_motions_closed(
    seat: Seat[Team], after: Game, carried: Motion | None, players: list[int | None]
) -> Game:
    """Return the game with its open motions dropped, since these players have played on."""
    state, turns, now = CoopState.of(after), len(after.history.turns), seat.now.timestamp()
    played_at = {n: at for n, at in state.played_at.items() if at > now - _PLAYING_SECONDS}
    played_at |= {n: now for n in players if n is not None}
    if turns < len(seat.game.history.turns):
        state = replace(state, undone_by=seat.context.arrival_of(seat.caller.id))
    furthest = turns if carried else max(state.furthest, turns)
    return replace(state, furthest=furthest, votes={}, played_at=played_at).stored_in(after)


class CoopMode(Mode[Team]):
    traits = Traits(shared=True)

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Team]:
        game = seat.game
        if seat.caller.id and seat.caller.channel_id != CoopState.of(game).channel_id:
            raise Elsewhere
        members = {one.arrival: one for one in await load_entrants(connection, game.id)}
        # The starter's settings apply, so that the board does not change with each mover.
        starter = await load_player(connection, game.owner_id)
        player = replace(starter, id=seat.player.id, game_id=seat.player.game_id)
        return replace(seat, player=player, context=Team(members))

    def allowed(self, seat: Seat[Team]) -> Allowed:
        usual = super().allowed(seat)
        if seat.game.assisted or seat.game.is_over:
            return usual
        if seat.context.arrival_of(seat.caller.id) is None and not is_in_charge(seat):
            reason = tr("Help marks this game assisted for all, so only its players may ask.")
            return usual.without(reason, Ability.HINT, Ability.REVIEW)
        return replace(usual, hint_warning=tr("It marks the game assisted for everyone in it."))

    async def on_create(self, connection: Connection, game: Game) -> None:
        await insert_post(connection, game.id, game.mode)

    async def intercept(self, services: Services, seat: Seat[Team], action: Action) -> Seat | None:
        """Refuse a newcomer who is playing these cards elsewhere for a ranking."""
        if seat.context.arrival_of(seat.caller.id) is not None:
            return None
        if contest := await contest_with(services, seat.caller, seat.game.history.start):
            raise InContest(contest, tr("You cannot join in here for now."))
        return None

    def amend(self, seat: Seat[Team], action: Action, after: Game) -> Game:
        # Any change makes the others' buttons stale, so asking again must not count as one.
        if isinstance(action, ShowHint):
            if after.hint == seat.game.hint:
                raise Refusal(tr("That is as far as a hint goes; it is on the board."))
            return after
        motion = motion_needed(seat.game, action, after)
        if motion and (undecided := still_undecided(seat, motion, after)):
            state, earlier = CoopState.of(undecided), CoopState.of(seat.game)
            if (state.votes, state.back_to) == (open_votes(seat), earlier.back_to):
                raise Refusal(tr("You have voted for that already."))
            return undecided
        if (kept := turns_kept(seat.game, action)) is not None:
            after = _credited(seat, after, kept)
        is_joining = seat.game.revision in CoopState.of(after).movers
        arrival = seat.game.revision if is_joining else seat.context.arrival_of(seat.caller.id)
        return with_motions_closed(seat, after, motion, [arrival])

    async def record(self, connection: Connection, seat: Seat[Team], after: Game) -> Team:
        team = seat.context
        if (arrival := seat.game.revision) in CoopState.of(after).movers:
            newcomer = await join_team(connection, seat, arrival)
            team = Team(team.members | {arrival: newcomer})
        await changed(connection, after.id, after.revision, seat.now)
        return team

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Status]:
        return list((await shared_games_joined(connection, player_id)).values())

    async def download(self, connection: Connection, player_id: int) -> dict[str, list[Any]]:
        """Return the turns that they made or voted for, which are stored with others' games."""
        found = []
        for game_id in await shared_games_joined(connection, player_id):
            if game := await load_game(connection, game_id):
                entrants = await load_entrants(connection, game_id)
                arrival = next(one.arrival for one in entrants if one.player_id == player_id)
                state, turns = CoopState.of(game), enumerate(game.history.turns)
                own = [turn[0].code for n, turn in turns if arrival in state.credited_with(n)]
                found.append({"game_id": game_id, "moves": own})
        return {"shared_moves": found}


async def start_shared_game(
    services: Services,
    caller: Caller,
    rules: Rules,
    state: CoopState,
    number: int | None = None,
    level: AskedLevel = None,
    precheck: Precheck | None = None,
) -> Seat[Team]:
    if number is None and level is None:
        level = await own_level(services, caller, rules)
    deal = await choose_deal(services, rules, number, level, caller.id)
    return await start_game(services, caller, deal, state, private=False, precheck=precheck)


async def another_shared_game(
    services: Services, caller: Caller, game_id: int | None
) -> Seat[Team]:
    """Start a game with the same options as the given one: only one, however many ask."""
    seat = await take_seat(services, caller, game_id)
    last, state = seat.game, CoopState.of(seat.game)

    async def once(connection: Connection) -> None:
        await only_once(connection, seat, f"again {last.revision}", ON_THE_TABLE)

    fresh = type(state)(state.channel_id, state.take_turns)
    return await start_shared_game(services, caller, last.rules, fresh, None, last.level, once)


def _credited(seat: Seat[Team], after: Game, kept: int) -> Game:
    """Return the game with every turn after the first `kept` credited to the caller."""
    state, added = CoopState.of(after), len(after.history.turns) - kept
    if added > _FREE_UNDOS and not is_in_charge(seat):
        raise Refusal(
            tr_count(
                "Type {count} move at most, so that the others could undo it.",
                "Type {count} moves at most, so that the others could undo them.",
                _FREE_UNDOS,
            )
        )
    arrival = seat.context.arrival_of(seat.caller.id)
    movers = state.movers[:kept] + [seat.game.revision if arrival is None else arrival] * added
    # A `→` correction follows the move that it replaces, so anyone may make one.
    latest = movers[max(len(seat.game.history.turns) - 1, 0) :]
    if added == 2 and after.history.last_move in seen_stock_moves(seat.game.position):
        latest.pop()  # The draws that reach a card are part of its move.
    if state.take_turns and any(a == b for a, b in pairwise(latest)):
        raise Refusal(tr("In this game nobody moves twice in a row; it is someone else's turn."))
    # Turns that only repeat undone ones stay with whoever first made them, unless they withdrew.
    before, new = seat.game.history, after.history.turns[kept:]
    is_repeat = kept == len(before.turns) and new == before.undone[:added]
    if is_repeat and state.credited_with(kept) != [state.undone_by]:
        return replace(after, history=replace(after.history, undone=before.undone[added:]))
    return replace(state, movers=movers).stored_in(after)

"""One board that a whole channel plays, and the rules that keep one person from wrecking it."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from winery.data.database import Connection
from winery.data.entrants import Entrant, load_entrants, save_entrant
from winery.data.games import Game, Status
from winery.data.players import load_player
from winery.data.posts import Post, insert_post, load_post
from winery.data.values import Coop
from winery.engine.errors import Refusal
from winery.engine.moves import HOME
from winery.play.club import Caller
from winery.play.daily.standings import enrol
from winery.play.policy import Policy, Seat
from winery.play.together.posts import changed

FREE_UNDOS = 3
"""How many turns back from the furthest point anyone may go alone."""
VOTE_SECONDS = 300


class Motion(StrEnum):
    RESTART = "restart"
    GIVE_UP = "give up"
    UNDO = "undo further"


@dataclass(frozen=True)
class Crew:
    """Those who have moved in a co-op game. `Coop` refers to them by arrival."""

    members: dict[int, Entrant]
    post: Post | None

    @property
    def majority(self) -> int:
        return len(self.members) // 2 + 1

    def arrival_of(self, player_id: int) -> int | None:
        return next((n for n, one in self.members.items() if one.player_id == player_id), None)

    def credits(self, game: Game) -> list[Entrant]:
        """Each member's moves in the line and the cards those sent home, the busiest first."""
        moves, home = Counter[int](), Counter[int]()
        for mover, turn in zip(state(game).movers, game.history.turns, strict=False):
            moves[mover] += 1
            home[mover] += sum(move.to == HOME for move in turn)
        credited = (
            replace(one, moves=moves[n], cards_home=home[n]) for n, one in self.members.items()
        )
        return sorted(credited, key=lambda one: (-one.moves, -one.cards_home))


def state(game: Game) -> Coop:
    assert game.coop
    return game.coop


def is_in_charge(seat: Seat) -> bool:
    return seat.caller.moderator or seat.caller.id == seat.game.owner_id


def open_votes(seat: Seat, crew: Crew) -> dict[str, list[int]]:
    """Only those of present members: erasing one's data and coming back is no second vote."""
    coop = state(seat.game)
    if seat.now.timestamp() - coop.voted_at >= VOTE_SECONDS:
        return {}
    return {motion: [n for n in by if n in crew.members] for motion, by in coop.votes.items()}


class Elsewhere(Refusal):
    def __init__(self) -> None:
        super().__init__("That co-op game is in another channel; /winery show finds your own.")


class CoopPolicy(Policy):
    def may_play(self, caller: Caller, game: Game) -> bool:
        if caller.channel_id != state(game).channel_id:
            raise Elsewhere
        return True

    async def begin(self, connection: Connection, game: Game) -> None:
        await insert_post(connection, game.id, game.mode)

    def amend(self, seat: Seat, after: Game) -> Game:
        crew = seat.context
        assert isinstance(crew, Crew)
        in_charge, motion = is_in_charge(seat), _motion(seat.game, after)
        if motion is None:
            return _credited(seat, crew, after, in_charge)
        if not in_charge and (waiting := _vote(seat, crew, motion, after)):
            return waiting
        furthest = len(after.history.turns)
        return replace(after, coop=replace(state(after), votes={}, furthest=furthest))

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        if (arrival := seat.game.revision) in state(after).movers:
            await save_entrant(
                connection, Entrant(after.id, seat.caller.id, seat.caller.name, arrival)
            )
            await enrol(connection, seat.caller)
        await changed(connection, after.id, after.revision, seat.now)

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        """The board keeps the starter's settings, so that it does not change with each mover."""
        game = seat.game
        members = {one.arrival: one for one in await load_entrants(connection, game.id)}
        starter = await load_player(connection, game.owner_id)
        player = replace(starter, id=seat.player.id, game_id=seat.player.game_id)
        return replace(
            seat, player=player, context=Crew(members, await load_post(connection, game.id))
        )


def _vote(seat: Seat, crew: Crew, motion: Motion, after: Game) -> Game | None:
    """The game unchanged but for this vote; None if the vote carries the motion."""
    coop, arrival = state(seat.game), crew.arrival_of(seat.caller.id)
    if arrival is None:
        raise Refusal(f"It takes the starter, a moderator or most who have moved to {motion}.")
    votes = open_votes(seat, crew)
    if motion is Motion.UNDO and coop.back_to != len(after.history.turns):
        coop, votes[motion] = replace(coop, back_to=len(after.history.turns)), []
    votes[motion] = sorted({arrival, *votes.get(motion, ())})
    if len(votes[motion]) >= crew.majority:
        return None
    return replace(seat.game, coop=replace(coop, votes=votes, voted_at=seat.now.timestamp()))


def _credited(seat: Seat, crew: Crew, after: Game, in_charge: bool) -> Game:
    """Undo and Redo leave each turn with whoever first made it."""
    coop, old, new = state(after), seat.game.history, after.history
    if old.turns + old.undone == new.turns + new.undone:
        return replace(after, coop=replace(coop, furthest=max(coop.furthest, len(new.turns))))
    kept = len(old.turns) - (len(old.turns) == len(new.turns))
    if len(new.turns) - kept > FREE_UNDOS and not (in_charge or new.position.is_won):
        raise Refusal(f"Type {FREE_UNDOS} moves at most, so that the others could undo them.")
    arrival = crew.arrival_of(seat.caller.id)
    mover = seat.game.revision if arrival is None else arrival
    movers = coop.movers[:kept] + [mover] * (len(new.turns) - kept)
    if coop.take_turns and any(a == b for a, b in pairwise(movers[max(kept - 1, 0) :])):
        raise Refusal("In this game nobody moves twice in a row; it is someone else's turn.")
    furthest = max(coop.furthest, len(new.turns))
    return replace(after, coop=replace(coop, movers=movers, furthest=furthest))


def _motion(before: Game, after: Game) -> Motion | None:
    """What this change amounts to, if it is more than one person may do."""
    was, now = len(before.history.turns), len(after.history.turns)
    if after.status is Status.GIVEN_UP:
        return Motion.GIVE_UP
    if now == 0 and was > 1:
        return Motion.RESTART
    if now < was and now < state(before).furthest - FREE_UNDOS:
        return Motion.UNDO
    return None

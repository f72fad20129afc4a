"""One board that a whole channel plays, and the rules that keep one person from wrecking it."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from winery.data.database import Connection
from winery.data.entrants import Entrant, load_entrants, save_entrant
from winery.data.games import Game, Status
from winery.data.players import load_player
from winery.data.posts import Post, load_post
from winery.data.values import Coop
from winery.engine.errors import Refusal
from winery.engine.moves import HOME
from winery.play.club import Caller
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


def open_votes(seat: Seat) -> dict[str, list[int]]:
    coop = state(seat.game)
    return coop.votes if seat.now.timestamp() - coop.voted_at < VOTE_SECONDS else {}


class CoopPolicy(Policy):
    def may_play(self, caller: Caller, game: Game) -> bool:
        if caller.channel_id != state(game).channel_id:
            raise Refusal(
                "That co-op game is played in another channel; /winery new deals one here."
            )
        return True

    def amend(self, seat: Seat, after: Game) -> Game:
        before, coop, crew = seat.game, state(seat.game), seat.context
        assert isinstance(crew, Crew)
        arrival = crew.arrival_of(seat.caller.id)
        if motion := _motion(before, after):
            if not (seat.caller.moderator or seat.caller.id == before.owner_id):
                if arrival is None:
                    raise Refusal(
                        "It takes the starter, a moderator, or most of those who have moved, "
                        f"to {motion}."
                    )
                voters = sorted({arrival, *open_votes(seat).get(motion, ())})
                if len(voters) < crew.majority:
                    votes = open_votes(seat) | {motion: voters}
                    return replace(
                        before, coop=replace(coop, votes=votes, voted_at=seat.now.timestamp())
                    )
            turns = len(after.history.turns)
            return replace(
                after, coop=Coop(coop.channel_id, coop.take_turns, coop.movers[:turns], turns)
            )
        old, new = before.history, after.history
        movers = coop.movers[: len(new.turns)]
        if new.turns != old.turns[: len(new.turns)]:
            kept = len(old.turns) - (len(old.turns) == len(new.turns))
            mover = before.revision if arrival is None else arrival
            movers = movers[:kept] + [mover] * (len(new.turns) - kept)
            if coop.take_turns and any(a == b for a, b in pairwise(movers[max(kept - 1, 0) :])):
                raise Refusal(
                    "In this game nobody moves twice in a row; it is someone else's turn."
                )
        furthest = max(coop.furthest, len(new.turns))
        return replace(after, coop=replace(coop, movers=movers, furthest=furthest))

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        if (arrival := seat.game.revision) in state(after).movers:
            await save_entrant(
                connection, Entrant(after.id, seat.caller.id, seat.caller.name, arrival)
            )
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

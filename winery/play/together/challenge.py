"""A won game posted for others to beat."""

from dataclasses import dataclass, replace

from winery.data.challenges import load_challenge, revise_challenge
from winery.data.database import Connection
from winery.data.entrants import Entrant, load_entrants, save_entrant
from winery.data.games import Game, Status
from winery.data.values import Deal
from winery.engine.errors import Refusal
from winery.play.policy import Help, Policy, Seat, progress_of
from winery.play.together.posts import changed


@dataclass(frozen=True)
class Challenge:
    id: int
    deal: Deal
    revision: int
    entrants: list[Entrant]

    @property
    def poster(self) -> Entrant | None:
        """None if they have erased their data."""
        return next((one for one in self.entrants if one.arrival == 0), None)

    @property
    def standings(self) -> list[tuple[int, Entrant]]:
        """The wins, unassisted first and then by moves, with ranks that ties share."""
        wins = sorted(
            (one for one in self.entrants if one.status == Status.WON),
            key=lambda one: (one.assisted, one.moves),
        )
        merits = [(one.assisted, one.moves) for one in wins]
        return [(merits.index(merit) + 1, one) for merit, one in zip(merits, wins, strict=True)]

    def entrant(self, player_id: int) -> Entrant | None:
        return next((one for one in self.entrants if one.player_id == player_id), None)


async def read_challenge(connection: Connection, challenge_id: int) -> Challenge:
    found = await load_challenge(connection, challenge_id)
    if found is None:
        raise Refusal("That challenge is no longer stored.")
    return Challenge(challenge_id, *found, await load_entrants(connection, challenge_id))


class ChallengePolicy(Policy):
    def hint_needs_consent(self, seat: Seat) -> bool:
        return not seat.game.assisted

    def check_help(self, seat: Seat, kind: Help) -> None:
        if kind is Help.REVIEW and not seat.game.is_over:
            raise Refusal("A challenge's review opens once you have won it or given up.")

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        assert isinstance(seat.context, Challenge)
        if after.is_over and (entrant := seat.context.entrant(after.owner_id)):
            revision = await revise_challenge(connection, seat.context.id)
            await save_entrant(connection, progress_of(entrant, after))
            await changed(connection, seat.context.id, revision, seat.now)

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        return replace(seat, context=await read_challenge(connection, seat.game.event_id or 0))

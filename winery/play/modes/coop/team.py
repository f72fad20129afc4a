"""Who is playing a shared game, and the credit that each has earned."""

from collections import Counter
from dataclasses import dataclass, field, replace

from winery.data.groups.ballots import Ballot
from winery.data.groups.entrants import Entrant
from winery.data.playing.games import Game
from winery.data.records import Coop
from winery.data.sending.posts import Post
from winery.engine.cards import Card
from winery.engine.moves import HOME
from winery.play.modes.base import Seat


@dataclass(frozen=True)
class Team:
    """Those who have moved or voted in a co-op game. `Coop` refers to them by arrival."""

    members: dict[int, Entrant]
    post: Post | None
    starter_looks_on: bool = False
    """Whether the starter has yet to move. They count towards a majority all the same."""
    ballots: list[Ballot] = field(default_factory=list)
    """Each recent voter's latest."""

    @property
    def majority(self) -> int:
        return (len(self.members) + self.starter_looks_on) // 2 + 1

    def arrival_of(self, player_id: int) -> int | None:
        return next((n for n, one in self.members.items() if one.player_id == player_id), None)

    def credits(self, game: Game) -> list[Entrant]:
        """Each member's moves in the line and the cards those sent home, the busiest first.

        A card counts once, for whoever first sent it.
        """
        coop, moves, home, sent = state(game), Counter[int](), Counter[int](), set[Card]()
        for index, turn in enumerate(game.history.turns):
            new = {move.card for move in turn if move.to == HOME} - sent
            sent |= new
            for mover in coop.backers[index] if coop.by_vote else coop.movers[index : index + 1]:
                moves[mover] += 1
                home[mover] += sum(map(game.position.is_home, new))
        credited = (
            replace(one, moves=moves[n], cards_home=home[n]) for n, one in self.members.items()
        )
        return sorted(credited, key=lambda one: (-one.moves, -one.cards_home))


def state(game: Game) -> Coop:
    assert game.coop
    return game.coop


def is_in_charge(seat: Seat) -> bool:
    return seat.caller.moderator or seat.caller.id == seat.game.owner_id

"""What a review finds in a game, and how that is stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from winery.data.game.games import Game
from winery.engine.moves import Move
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.play.runtime.services import Services
from winery.solver.answers import Moment, Verdict


class Outcome(StrEnum):
    WON = "won"
    LOST_BY_A_MOVE = "lost-by-a-move"
    LOST_BY_NOW = "lost-by-now"
    """It is lost, but the move after the last winnable position is not proved to have lost it."""
    LOST_FROM_THE_DEAL = "lost-from-the-deal"
    LOST_SOMEWHERE = "lost-somewhere"
    """It is lost, and no position in it is known to be winnable."""
    WINNABLE = "winnable"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Review:
    outcome: Outcome
    moments: Sequence[Moment] = ()
    """In the order played."""

    def moment_at(self, at: int) -> Moment | None:
        return next((moment for moment in self.moments if moment.at == at), None)

    def as_json(self) -> str:
        moments = [(one.at, write_moves(one.line), one.saving) for one in self.moments]
        return json.dumps({"outcome": self.outcome, "moments": moments})

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        moments = [
            Moment(at, read_printed_moves(line), saving) for at, line, saving in stored["moments"]
        ]
        return cls(Outcome(stored["outcome"]), moments)


async def analyse(services: Services, game: Game, player: int) -> Review:
    history = game.history
    if game.position.is_won:
        return Review(
            Outcome.WON, await services.solver.find_costliest(history, par_of(game), player)
        )
    solution = await services.solver.advise(game.position, player)
    if solution.verdict is Verdict.UNKNOWN:
        return Review(Outcome.UNKNOWN)
    if solution.verdict is Verdict.WINNABLE:
        way_on = [Moment(len(history.moves), solution.line)] if game.is_over else []
        return Review(Outcome.WINNABLE, way_on)
    slip = await services.solver.find_slip(history, player)
    if slip.turns is None:
        return Review(Outcome.LOST_FROM_THE_DEAL if slip.exact else Outcome.LOST_SOMEWHERE)
    at = sum(map(len, history.turns[: slip.turns])) + slip.within
    moment = Moment(at, slip.line[slip.within :])
    return Review(Outcome.LOST_BY_A_MOVE if slip.exact else Outcome.LOST_BY_NOW, [moment])


def par_of(game: Game) -> tuple[Move, ...]:
    return read_printed_moves(game.rating.line if game.rating else "")

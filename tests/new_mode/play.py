"""Allowance: a game with only a few undos, to which a player can add one more."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from winery.data.game.games import Game, ModeName
from winery.data.storage.database import Connection
from winery.play.game.actions import Ability, Action
from winery.play.modes.base import Allowed, Mode, Seat
from winery.play.modes.state import GameState, Progress
from winery.play.players.fingerprints import add_fingerprint


@dataclass(frozen=True)
class UndosLeft(GameState):
    mode = ModeName.ALLOWANCE
    left: int


@dataclass(frozen=True)
class UndosBorrowed(Progress):
    mode = ModeName.ALLOWANCE
    count: int = 0


@dataclass(frozen=True)
class Borrow(Action):
    def __call__(self, game: Game, autoplay: bool) -> Game:
        return UndosLeft(UndosLeft.of(game).left + 1).stored_in(game)


class AllowanceMode(Mode[None]):
    def allowed(self, seat: Seat[None]) -> Allowed:
        rights = super().allowed(seat)
        if UndosLeft.of(seat.game).left:
            return rights
        return rights.without("You have no undos left.", Ability.UNDO)

    def amend(self, seat: Seat[None], action: Action, after: Game) -> Game:
        state = UndosLeft.of(after)
        return replace(state, left=state.left - (action.needs is Ability.UNDO)).stored_in(after)

    async def record(self, connection: Connection, seat: Seat[None], after: Game) -> None:
        if UndosLeft.of(after).left > UndosLeft.of(seat.game).left:
            borrowed = await UndosBorrowed.load(connection, after.owner_id)
            await UndosBorrowed(borrowed.count + 1).save(connection, after.owner_id)

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await UndosBorrowed.load(connection, player_id)).count

    async def download(self, connection: Connection, player_id: int) -> dict[str, list[Any]]:
        borrowed = await UndosBorrowed.load(connection, player_id)
        return {"undos_borrowed": [borrowed.count]}

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        if (await UndosBorrowed.load(connection, player_id)).count:
            await add_fingerprint(connection, "has borrowed", player_id)

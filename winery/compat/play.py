"""Released names that have no counterpart any more, rebuilt on what replaced them.

Only `winery.compat.forwarding` leads here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from winery.data.playing.games import Game, ModeName, Status
from winery.data.server import standings
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.position import Position
from winery.play.game import actions, changes
from winery.play.game.actions import Ability, GiveUp, Redirect, Redo, Rewind, Undo
from winery.play.game.seats import observed
from winery.play.modes import mode_named
from winery.play.modes.base import Seat
from winery.play.modes.daily.deals import live_dailies
from winery.play.modes.daily.standings import Period
from winery.play.players.marks import installation_secret, sign
from winery.play.runtime.club import Caller, Club

Action = Callable[[Game, bool], Game]
undo, redo, give_up = Undo(), Redo(), GiveUp()


@dataclass(frozen=True)
class _Function(actions.Action):
    function: Action

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return self.function(game, autoplay)


async def act(
    club: Club, caller: Caller, action: Action, game_id: int | None = None, seen: int | None = None
) -> Seat:
    value = action if isinstance(action, actions.Action) else _Function(action)
    return await changes.act(club, caller, value, game_id, seen)


async def attempt_mark(club: Club, player_id: int, rules: str, day: date) -> str:
    return sign(await installation_secret(club), "attempt", player_id, rules, day)


async def live_day_of(club: Club, connection: Connection, cards: Position) -> date | None:
    live = await live_dailies(club, connection)
    return next((day for day, daily in live if same_cards(daily.cards, cards)), None)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


async def forget_finished_periods(connection: Connection, day: date) -> None:
    """Drop the boards that ended before this day. The results behind them are kept."""
    for period in (Period.TODAY, Period.WEEK, Period.MONTH):
        await standings.forget_periods(connection, period, period.key(day))


class Policy:
    _mode = mode_named(ModeName.SOLO)

    def may_play(self, caller: Caller, game: Game) -> bool:
        return self._mode.may_play(caller, game)

    async def begin(self, connection: Connection, game: Game) -> None:
        await self._mode.create(connection, game)

    def hint_needs_consent(self, seat: Seat) -> bool:
        return bool(self._mode.allowed(seat).hint_warning)

    def check_help(self, seat: Seat, kind: Ability) -> None:
        self._mode.allowed(seat).require(kind)

    def amend(self, seat: Seat, after: Game) -> Game:
        return self._mode.amend(seat, _action_between(seat.game, after), after)

    def seconds_after(self, seat: Seat) -> float:
        return self._mode.seconds_after(seat)

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        await self._mode.record(connection, seat, after)

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        return await observed(connection, seat)


class DailyPolicy(Policy):
    _mode = mode_named(ModeName.DAILY)


class RacePolicy(Policy):
    _mode = mode_named(ModeName.RACE)


class CoopPolicy(Policy):
    _mode = mode_named(ModeName.COOP)


class ChallengePolicy(Policy):
    _mode = mode_named(ModeName.CHALLENGE)


POLICIES = {
    ModeName.SOLO: Policy(),
    ModeName.DAILY: DailyPolicy(),
    ModeName.RACE: RacePolicy(),
    ModeName.COOP: CoopPolicy(),
    ModeName.CHALLENGE: ChallengePolicy(),
}


def _action_between(before: Game, after: Game) -> actions.Action:
    old, new = before.history, after.history
    if after.status is Status.GIVEN_UP:
        return give_up
    if old.turns + old.undone == new.turns + new.undone:
        return Rewind(len(new.turns)) if len(new.turns) < len(old.turns) else redo
    if len(old.turns) == len(new.turns) and new.last_move:
        return Redirect(new.last_move)
    return _Function(lambda *_: after)

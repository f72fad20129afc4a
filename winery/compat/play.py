"""Released names of `winery.play` that have changed, rebuilt on what replaced them."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import partial
from random import Random, SystemRandom
from typing import Any

from winery.data.groups.entrants import Entrant
from winery.data.playing.dailies import DAILIES, Result
from winery.data.playing.games import Game, ModeName, Status
from winery.data.server import standings
from winery.data.server.servers import servers_set_up
from winery.data.storage.database import Connection, Database
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.position import Position
from winery.play.calendar.days import closing_time
from winery.play.calendar.periods import Period
from winery.play.game import actions, changes
from winery.play.game.actions import Ability, GiveUp, Redirect, Redo, Rewind, Undo
from winery.play.game.seats import Elsewhere, observe
from winery.play.modes import mode_named
from winery.play.modes.base import Seat
from winery.play.modes.coop import motions
from winery.play.modes.coop.team import CoopState, Team
from winery.play.modes.daily.deals import daily_deal, days_to_prepare, live_dailies
from winery.play.modes.daily.standings import prune_boards
from winery.play.modes.race import progress, report
from winery.play.modes.race.progress import RaceState
from winery.play.players import stats
from winery.play.players.marks import installation_secret, sign
from winery.play.runtime import club as runtime
from winery.play.runtime.background import BackgroundQueue, Job
from winery.play.runtime.club import Caller
from winery.play.runtime.upkeep import delete_expired
from winery.play.server.day_post import Recap, claim_day_post, current_recap
from winery.play.server.settings import last_recap_due
from winery.solver.client import Solver

Action = Callable[[Game, bool], Game]
undo, redo, give_up = Undo(), Redo(), GiveUp()


@dataclass(frozen=True)
class _Function(actions.Action):
    function: Action

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return self.function(game, autoplay)


class Chores(BackgroundQueue):
    def add(self, key: Hashable, chore: Job, *, first: bool = False) -> None:
        super().add(key, chore, first=first)


class Club(runtime.Club):
    def __init__(
        self,
        database: Database,
        solver: Solver,
        now: Callable[[], datetime] = runtime.Club.now,
        random: Random | None = None,
        chores: BackgroundQueue | None = None,
        daily_seed: str = "",
        **current: Any,
    ) -> None:
        current["background"] = chores or current.get("background") or Chores()
        super().__init__(
            database, solver, now, random or SystemRandom(), daily_seed=daily_seed, **current
        )


# A club that `open_club` gives must have this too.
runtime.Club.chores = property(lambda club: club.background)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Stats:
    today: date
    played: Counter[str]
    won: Counter[str]
    over_par: list[int]
    races: list[Entrant]
    coops: list[Status]
    dailies: list[Result]
    streak: int
    best_streak: int


async def read_stats(club: Club, caller: Caller, player_id: int) -> Stats:
    new = await stats.read_stats(club, caller, player_id)
    races, coops = (new.by_mode.get(mode, []) for mode in (ModeName.RACE, ModeName.COOP))
    totals = new.today, new.played, new.won, new.over_par
    return Stats(*totals, races, coops, new.results, new.streak.current, new.streak.best)


async def claim_recaps(club: Club) -> AsyncIterator[Recap]:
    """Whoever iterates must send them."""
    async with club.database.read() as connection:
        servers = await servers_set_up(connection)
    for server in servers:
        day = last_recap_due(server, club.now())
        async with club.database.write() as connection:
            post_id = await claim_day_post(club, connection, server, day)
        if post_id and (recap := await current_recap(club, post_id)):
            yield recap


def keep_dailies(club: Club) -> None:
    for day in days_to_prepare(club.now()):
        for daily in DAILIES.values():
            job = partial(daily_deal, club, daily, day)
            club.background.add(("daily", daily.id, day), job, first=True)


async def tidy(club: Club) -> None:
    await delete_expired(club)
    await prune_boards(club)


def is_live(day: date | None, now: datetime) -> bool:
    return day is not None and now < closing_time(day, UTC)


def state(game: Game) -> CoopState:
    return CoopState.of(game)


def open_votes(seat: Seat, crew: Team) -> dict[str, list[int]]:
    return motions.open_votes(replace(seat, context=crew))


async def winning_game(club: Club, field: RaceState) -> tuple[Entrant, Game] | None:
    return await report.winning_game(club, field)


async def store(connection: Connection, field: RaceState, **changes: Any) -> RaceState:
    return await progress.reload_racers_and_save(connection, field, **changes)


async def update_racer(connection: Connection, field: RaceState, entrant: Entrant) -> RaceState:
    return await progress.update_racer(connection, field, entrant)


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
        if not self._mode.traits.shared:
            return caller.id == game.owner_id
        if caller.channel_id != CoopState.of(game).channel_id:
            raise Elsewhere
        return True

    async def begin(self, connection: Connection, game: Game) -> None:
        await self._mode.on_create(connection, game)

    def hint_needs_consent(self, seat: Seat) -> bool:
        return bool(self._mode.allowed(seat).hint_warning)

    def check_help(self, seat: Seat, kind: Ability) -> None:
        self._mode.allowed(seat).require(kind)

    def amend(self, seat: Seat, after: Game) -> Game:
        return self._mode.amend(seat, _action_between(seat.game, after), after)

    def seconds_after(self, seat: Seat) -> float:
        return changes.seconds_played(seat, self._mode.allowed(seat))

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        await self._mode.record(connection, seat, after)

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        return await observe(connection, seat)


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

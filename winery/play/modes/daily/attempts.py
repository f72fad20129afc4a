"""A player's attempts at the dailies: opening one, ranked or as practice, and improving on a win.

A try to improve takes over the undos and time of the one before, as a restart does, but adds no
undo. So a player ranks no higher for stopping short of a win, nor for playing a rehearsed line.
"""

from dataclasses import dataclass, replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from winery.data.game import games
from winery.data.game.games import Game, ModeName
from winery.data.modes import daily as stored
from winery.data.modes.daily import DAILIES, MAIN_DAILIES, Daily, Result
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import find_rules
from winery.play.calendar.days import DAY, closing_time
from winery.play.calendar.typed_times import format_day
from winery.play.game.creating import create_entry
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.deals import daily_deal
from winery.play.modes.daily.featured import featured_for, settle_featured
from winery.play.modes.state import GameState, WrongMode
from winery.play.players.fingerprints import add_fingerprint, has_fingerprint
from winery.play.players.zones import today_for, zone_and_today
from winery.play.runtime.services import Caller, Services
from winery.words import all_of, tr

RESULT_IS_FINAL = tr("Your result at that daily is final.")


@dataclass(frozen=True)
class DailyAttempt(GameState):
    mode = ModeName.DAILY
    closes_at: datetime
    """It is fixed when the attempt begins, so a change of time zone cannot extend it."""
    to_beat: int = 0
    """For a try to improve on a win, the moves of that win."""


def still_counts(attempt: Game, now: datetime) -> bool:
    return now < DailyAttempt.of(attempt).closes_at


def can_improve(result: Result | None, attempt: Game, now: datetime) -> bool:
    return bool(result and result.improvable and still_counts(attempt, now))


def daily_of(game: Game) -> Daily:
    assert game.daily
    return DAILIES[game.daily]


def find_daily(name: str) -> Daily:
    """Return the daily with this id, or that of the game with this name."""
    if daily := DAILIES.get(name) or DAILIES.get(find_rules(name).id):
        return daily
    raise Refusal(tr("Only {games} have a daily.", games=all_of(one.name for one in MAIN_DAILIES)))


@dataclass(frozen=True)
class PlayerDay:
    """A player's date and their ranked dailies since yesterday, read once for a request."""

    now: datetime
    zone: ZoneInfo
    today: date
    results: list[Result]
    unfinished: dict[tuple[str, date], Game]
    """Their ranked games that are not over, by daily and day."""

    def has_begun(self, daily: Daily) -> bool:
        return any((one.daily, one.day) == (daily.id, self.today) for one in self.results)

    def has_finished(self, daily: Daily) -> bool:
        return self.has_begun(daily) and (daily.id, self.today) not in self.unfinished

    def under_way(self, daily: Daily, day: date) -> Game | None:
        """Return their attempt, if it can still be finished for a ranking."""
        game = self.unfinished.get((daily.id, day))
        return game if game and still_counts(game, self.now) else None


async def load_player_day(connection: Connection, player_id: int, now: datetime) -> PlayerDay:
    zone, today = await zone_and_today(connection, player_id, now)
    results, unfinished = await stored.player_results(connection, player_id, today - DAY), {}
    for one in results:
        if not one.won:
            game = await games.load_game(connection, one.game_id)
            if game and not game.is_over:
                unfinished[one.daily, one.day] = game
    return PlayerDay(now, zone, today, results, unfinished)


async def player_day(services: Services, caller: Caller) -> PlayerDay:
    async with services.database.read() as connection:
        return await load_player_day(connection, caller.id, services.now())


async def daily_to_open(
    services: Services, caller: Caller, own: PlayerDay, named: Daily | None = None
) -> tuple[Daily, Game | None]:
    """Return which of today's dailies to open, and any other attempt to remind them of first.

    Unless one is named, it is the featured daily until they have finished it, and then the others.
    """
    featured = (
        await settle_featured(services, caller.server_id, own.today)
        if caller.server_id
        else await featured_for(services, caller, own.today)
    )
    begun_first = sorted(DAILIES.values(), key=lambda one: not own.has_begun(one))
    left = (one for one in (featured, *begun_first) if not own.has_finished(one))
    daily = named or next(left, featured)
    todays, yesterdays = own.under_way(daily, own.today), own.under_way(daily, own.today - DAY)
    if yesterdays and not own.has_begun(daily):
        return daily, yesterdays
    if named:
        return daily, None
    attempts = list(own.unfinished.values())
    for one in filter(lambda one: one.improvable, own.results):
        async with services.database.read() as connection:
            attempts += await games.daily_games(connection, caller.id, DAILIES[one.daily], one.day)
    counting = (game for game in attempts if not game.is_over and still_counts(game, own.now))
    played = (game for game in counting if game.history.turns or game is todays)
    latest = max(played, key=lambda game: (game.touched_at, game.id), default=None)
    return daily, None if latest is todays else latest


async def was_attempt_used(connection: Connection, player_id: int, rules: str, day: date) -> bool:
    """Whether they began this attempt and then erased their data."""
    return await has_fingerprint(connection, "attempt", player_id, rules, day, day=day)


async def mark_attempt_used(connection: Connection, player_id: int, rules: str, day: date) -> None:
    await add_fingerprint(connection, "attempt", player_id, rules, day, day=day)


async def open_daily(
    services: Services,
    caller: Caller,
    daily: Daily,
    day: date | None = None,
    own: PlayerDay | None = None,
) -> Seat:
    """Resume or begin a daily. It is ranked only on its own day, and only the first time.

    `own` is the player's day, if that has been read already.
    """
    own = own or await player_day(services, caller)
    today, day = own.today, day or own.today
    if game := own.under_way(daily, day):
        return await take_seat(services, caller, game.id)
    deal = await daily_deal(services, daily, day, caller.id)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        result = await stored.load_result(connection, caller.id, daily.id, day)
        game = await games.load_game(connection, result.game_id) if result else None
        if game and (day >= today or still_counts(game, services.now())):
            game_id = game.id
        elif unfinished := await games.unfinished_daily_id(connection, caller.id, daily, day):
            game_id = unfinished
        elif day > today:
            on = format_day(day)
            raise Refusal(tr("That is the daily of {date}, which has not begun for you.", date=on))
        else:
            is_ranked = (
                day == today
                and (daily.id, day) not in await games.days_dealt(connection, caller.id, day)
                and not await was_attempt_used(connection, caller.id, daily.id, day)
            )
            state = DailyAttempt(closing_time(day, own.zone)) if is_ranked else None
            game_id = (await create_entry(services, connection, caller.id, deal, state)).id
    return await take_seat(services, caller, game_id)


async def local_today(services: Services, caller: Caller) -> date:
    async with services.database.read() as connection:
        return await today_for(connection, caller.id, services.now())


async def improve(services: Services, caller: Caller, game_id: int | None) -> Seat:
    """Resume the open try at this game's daily, or begin one."""
    game = (await find_seat(services, caller, game_id)).game
    attempt = DailyAttempt.of(game)
    async with services.database.write() as connection:
        result = await _locked_result(connection, caller, game)
        if not (result and can_improve(result, game, services.now())):
            raise Refusal(RESULT_IS_FINAL)
        tries = await games.daily_games(connection, caller.id, daily_of(game), result.day)
        latest = max(tries, key=lambda one: (not one.is_over, one.seconds, one.undos))
        if latest.is_over:
            state, helped = replace(attempt, to_beat=result.moves), result.assisted
            latest = await create_entry(
                services, connection, caller.id, game.deal, state, assisted=helped, follows=latest
            )
    return await take_seat(services, caller, latest.id)


async def make_final(services: Services, caller: Caller, game_id: int | None) -> None:
    """End the improving of this game's daily. A try that is open no longer counts."""
    game = (await find_seat(services, caller, game_id)).game
    async with services.database.write() as connection:
        if result := await _locked_result(connection, caller, game):
            await stored.save_result(connection, replace(result, improvable=False))


async def _locked_result(connection: Connection, caller: Caller, game: Game) -> Result | None:
    if not (game.daily and game.day):
        raise WrongMode
    await lock_player(connection, caller.id)
    return await stored.load_result(connection, caller.id, game.daily, game.day)

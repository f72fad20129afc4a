"""Opening a daily: the one ranked attempt, or practice."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import product

from winery.data.game.games import Game, ModeName, days_dealt, load_game, unfinished_daily_id
from winery.data.modes.daily import (
    DAILIES,
    GENTLE_DAILY,
    MAIN_DAILIES,
    WINERY_DAILY,
    Daily,
    has_won_a_main_daily,
    load_result,
    player_results,
)
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import find_rules
from winery.play.calendar.days import DAY, closing_time
from winery.play.calendar.typed_times import format_day
from winery.play.game.creating import create_entry
from winery.play.game.seats import take_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.deals import daily_deal
from winery.play.modes.state import GameState
from winery.play.players.fingerprints import add_fingerprint, has_fingerprint
from winery.play.players.zones import today_for, zone_of
from winery.play.runtime.services import Caller, Services
from winery.words import all_of, tr


@dataclass(frozen=True)
class DailyAttempt(GameState):
    mode = ModeName.DAILY
    closes_at: datetime
    """It is fixed when the attempt begins, so a change of time zone cannot extend it."""


def still_counts(attempt: Game, now: datetime) -> bool:
    return now < DailyAttempt.of(attempt).closes_at


def daily_of(game: Game) -> Daily:
    assert game.daily
    return DAILIES[game.daily]


def find_daily(name: str) -> Daily:
    """By its id, or by any name of its game."""
    if daily := DAILIES.get(name) or DAILIES.get(find_rules(name).id):
        return daily
    raise Refusal(tr("Only {games} have a daily.", games=all_of(one.name for one in MAIN_DAILIES)))


async def usual_daily(services: Services, caller: Caller, today: date) -> Daily:
    """For a player who names none: the gentle one, until they have won a main one unassisted.

    An attempt at a main daily that they have under way comes before the gentle one.
    """
    async with services.database.read() as connection:
        if await has_won_a_main_daily(connection, caller.id):
            return WINERY_DAILY
        for day, daily in product((today, today - DAY), MAIN_DAILIES):
            game = await _ranked_game(connection, caller.id, daily, day)
            if (
                game
                and game.history.turns
                and not game.is_over
                and still_counts(game, services.now())
            ):
                return daily
    return GENTLE_DAILY


async def plays_only_gentle(services: Services, caller: Caller) -> bool:
    """Whether they have played the gentle daily, and won no main one."""
    async with services.database.read() as connection:
        results = await player_results(connection, caller.id)
    has_won_a_main = any(one.is_main and one.won for one in results)
    return not has_won_a_main and any(not one.is_main for one in results)


async def was_attempt_used(connection: Connection, player_id: int, rules: str, day: date) -> bool:
    """Whether they began this attempt and then erased their data."""
    return await has_fingerprint(connection, "attempt", player_id, rules, day, day=day)


async def mark_attempt_used(connection: Connection, player_id: int, rules: str, day: date) -> None:
    await add_fingerprint(connection, "attempt", player_id, rules, day, day=day)


async def open_daily(
    services: Services, caller: Caller, daily: Daily, day: date | None = None
) -> Seat:
    """Resume or begin a daily. It is ranked only on its own day, and only the first time."""
    async with services.database.read() as connection:
        zone = await zone_of(connection, caller.id)
        today = await today_for(connection, caller.id, services.now())
    day = day or today
    deal = await daily_deal(services, daily, day, caller.id)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        game = await _ranked_game(connection, caller.id, daily, day)
        game_id = game.id if game and (day >= today or still_counts(game, services.now())) else 0
        if not (game_id := game_id or await unfinished_daily_id(connection, caller.id, daily, day)):
            if day > today:
                raise Refusal(
                    tr(
                        "That is the daily of {date}, which has not begun for you.",
                        date=format_day(day),
                    )
                )
            ranked = day == today and not await _has_seen(connection, caller.id, daily, day)
            state = DailyAttempt(closing_time(day, zone)) if ranked else None
            game_id = (await create_entry(services, connection, caller.id, deal, state)).id
    return await take_seat(services, caller, game_id)


async def local_today(services: Services, caller: Caller) -> date:
    async with services.database.read() as connection:
        return await today_for(connection, caller.id, services.now())


async def left_open(services: Services, caller: Caller, daily: Daily, today: date) -> Game | None:
    """Yesterday's attempt, if it can still be finished and today's has not begun."""
    async with services.database.read() as connection:
        game = await _ranked_game(connection, caller.id, daily, today - DAY)
        if game and not game.is_over and still_counts(game, services.now()):
            return None if await load_result(connection, caller.id, daily.id, today) else game
    return None


async def _ranked_game(
    connection: Connection, player_id: int, daily: Daily, day: date
) -> Game | None:
    result = await load_result(connection, player_id, daily.id, day)
    return await load_game(connection, result.game_id) if result else None


async def _has_seen(connection: Connection, player_id: int, daily: Daily, day: date) -> bool:
    practised = (daily.id, day) in await days_dealt(connection, player_id, day)
    return practised or await was_attempt_used(connection, player_id, daily.id, day)

"""The rules of a ranked daily: what it allows, what it stores, and what its finish shows."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import partial

from winery.data.game.games import Game, count_dailies, daily_games, days_dealt, load_game
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, GLOBAL, Daily, Result, load_result
from winery.data.players.achievements import MilestoneKind, Wins, wins_by_daily
from winery.data.players.settings import lock_player, update_player
from winery.data.server.settings import load_server
from winery.data.storage.database import Connection
from winery.engine.position import Position
from winery.play.calendar.days import DAY, is_open_anywhere, open_days
from winery.play.game.actions import Ability
from winery.play.modes.base import ASSISTED_WARNING, Allowed, Contest, Mode, Seat
from winery.play.modes.daily import attempts
from winery.play.modes.daily.attempts import DailyAttempt, can_improve, daily_of, still_counts
from winery.play.modes.daily.deals import live_dailies
from winery.play.modes.daily.scoring import points
from winery.play.modes.daily.standings import Standing, read_standing, record
from winery.play.players.achievements import Streak, feats_of, record_milestone, streak_and_months
from winery.play.players.zones import today_for
from winery.play.posts import day_changed
from winery.play.runtime.services import Caller, Services
from winery.play.server.divisions import place_player
from winery.play.server.win_lines import tell_of_win
from winery.words import tr, written_date


@dataclass(frozen=True)
class DailyFinish:
    counted: bool
    """False for a game that ended after its day had closed."""
    result: Result
    best: Game
    """The game that their result comes from, which is another if this try was no shorter."""
    can_improve: bool
    standing: Standing
    streak: int
    days_this_month: int
    feats: list[MilestoneKind]
    next_deal: datetime
    asks_zone: bool
    asks_channel: bool
    """Whether they manage the server, and it has no channel for the bot's posts."""
    unfinished: tuple[Daily, ...]
    """Today's other dailies that they can still play for a ranking."""


@dataclass(frozen=True)
class DailyStats:
    today: date
    played: int
    wins: dict[str, Wins]
    streak: Streak
    months: Counter[date]
    """Each month's days towards a badge."""


DailySeat = Seat[DailyFinish | None]

_NOT_UNTIL_CLOSED = {
    Ability.SAME_DEAL: tr(
        "You cannot play these cards again until this daily has closed everywhere."
    ),
    Ability.CHALLENGE: tr("You cannot post a challenge until this daily has closed everywhere."),
}
_NO_REVIEW_YET = tr("A daily's review opens once your result is final: win it, or give up.")


class DailyMode(Mode[DailyFinish | None]):
    """A daily's seat has no context until the game is over, and then has its finish."""

    async def on_create(self, connection: Connection, game: Game) -> None:
        assert game.day
        if DailyAttempt.of(game).to_beat:
            return
        await record(connection, Result(game.owner_id, daily_of(game).id, game.day, game.id))
        await place_player(connection, game.owner_id, game.day, game.started_at)

    def allowed(self, seat: DailySeat) -> Allowed:
        rights, game = super().allowed(seat), seat.game
        if not is_open_anywhere(game.day, seat.now):
            return rights
        rights = rights.refusing(_NOT_UNTIL_CLOSED)
        if game.is_over or not still_counts(game, seat.now):
            return rights
        if DailyAttempt.of(game).to_beat:  # The contest guards a winner from help.
            return replace(rights, one_try=True)
        warning = None if game.assisted else ASSISTED_WARNING
        rights = rights.without(_NO_REVIEW_YET, Ability.REVIEW)
        return replace(rights, one_try=True, hint_warning=warning)

    async def record(self, connection: Connection, seat: DailySeat, after: Game) -> None:
        day, owner = after.day, after.owner_id
        assert day
        counts = still_counts(after, seat.now)
        if after.is_over:
            if not (seat.player.zone or seat.player.zone_offered_in):
                await update_player(connection, owner, zone_offered_in=after.id)
            await day_changed(connection, owner, day, seat.now)
        is_further = after.position.cards_home > seat.game.position.cards_home
        is_better = counts and is_further and await _record_if_better(connection, after, day)
        if is_better and after.position.is_won:
            await tell_of_win(connection, owner, day, seat.now)
        if counts and after.is_over and (is_better or not DailyAttempt.of(after).to_beat):
            await record_milestone(connection, owner, daily_of(after).id, day)

    async def observe(self, connection: Connection, seat: Seat) -> DailySeat:
        game, owner = seat.game, seat.game.owner_id
        if not (game.is_over and game.day):
            is_too_late = await _is_a_try_too_late(connection, game, seat.now)
            return replace(seat, notice=attempts.RESULT_IS_FINAL) if is_too_late else seat
        own = await attempts.load_player_day(connection, owner, seat.now)
        result = await load_result(connection, owner, daily_of(game).id, game.day)
        result = result or Result(owner, daily_of(game).id, game.day, game.id)
        best = game if result.game_id == game.id else await load_game(connection, result.game_id)
        player, server = seat.player, seat.caller.server_id or GLOBAL
        streak, months = await streak_and_months(connection, owner, own.today)
        finish = DailyFinish(
            counted=still_counts(game, game.touched_at),
            result=result,
            best=best or game,
            can_improve=can_improve(result, game, seat.now),
            standing=await read_standing(connection, result, server, own.today),
            streak=streak.current,
            days_this_month=months[game.day.replace(day=1)],
            feats=list(await feats_of(connection, result)),
            next_deal=datetime.combine(max(own.today, game.day) + DAY, time(), own.zone),
            asks_zone=player.zone is None and (player.zone_offered_in or game.id) == game.id,
            asks_channel=seat.caller.may_set_up
            and not (await load_server(connection, server)).channel_id,
            unfinished=tuple(one for one in DAILIES.values() if not own.has_finished(one)),
        )
        return replace(seat, context=finish)

    async def contests(
        self, services: Services, connection: Connection, caller: Caller, cards: Position | None
    ) -> list[Contest]:
        found, today = [], await today_for(connection, caller.id, services.now())
        practised = await days_dealt(connection, caller.id, open_days(services.now())[0])
        for daily, day, deal in await live_dailies(services, connection):
            result = await load_result(connection, caller.id, daily.id, day)
            entry = await load_game(connection, result.game_id) if result else None
            is_open = bool(entry and still_counts(entry, services.now()))
            improvable = result and result.improvable and is_open
            contest = Contest(
                _contest_notice(daily, day, today),
                deal.cards,
                partial(attempts.open_daily, services, caller, daily, day),
                tr("Try again when that daily has closed everywhere."),
                entry,
                settled=entry.is_over or not is_open if entry else (daily.id, day) in practised,
                tries=await daily_games(connection, caller.id, daily, day) if improvable else (),
            )
            found.append(contest)
        return found

    async def stats(self, connection: Connection, player_id: int, today: date) -> DailyStats:
        played = await count_dailies(connection, player_id)
        streak, months = await streak_and_months(connection, player_id, today)
        return DailyStats(today, played, await wins_by_daily(connection, player_id), streak, months)

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        for rules, day in await days_dealt(connection, player_id, open_days(now)[0]):
            await attempts.mark_attempt_used(connection, player_id, rules, day)


def _contest_notice(daily: Daily, day: date, today: date) -> str:
    weekday, game = written_date(day, "EEEE"), daily.name
    if daily == GENTLE_DAILY:
        near = {
            today: tr("Those cards are today's Gentle daily."),
            today - DAY: tr("Those cards are yesterday's Gentle daily."),
        }
        return near.get(day, tr("Those cards are {weekday}'s Gentle daily.", weekday=weekday))
    near = {
        today: tr("Those cards are today's {game} daily.", game=game),
        today - DAY: tr("Those cards are yesterday's {game} daily.", game=game),
    }
    other = tr("Those cards are {weekday}'s {game} daily.", weekday=weekday, game=game)
    return near.get(day, other)


async def _is_a_try_too_late(connection: Connection, game: Game, now: datetime) -> bool:
    if not (game.day and DailyAttempt.of(game).to_beat):
        return False
    result = await load_result(connection, game.owner_id, daily_of(game).id, game.day)
    return not can_improve(result, game, now)


async def _record_if_better(connection: Connection, game: Game, day: date) -> bool:
    """Make the game the player's result if it is their furthest, or their shortest win."""
    assert game.rating
    won, moves, par = game.position.is_won, len(game.history.moves), game.rating.par or 0
    if won:  # A request to make the result final either comes before this or waits for it.
        await lock_player(connection, game.owner_id)
    if (old := await load_result(connection, game.owner_id, daily_of(game).id, day)) is None:
        return False
    is_shorter = won and old.improvable and moves < old.moves and game.assisted <= old.assisted
    if not (is_shorter or game.position.cards_home > old.cards_home):
        return False
    result = replace(
        old,
        game_id=game.id,
        won=won,
        assisted=game.assisted,
        cards_home=game.position.cards_home,
        moves=moves,
        undos=game.undos,
        seconds=round(game.seconds),
        first_moves=(old.first_moves or old.moves) if is_shorter else 0,
        improvable=won and not (game.rating.proved and moves <= par),
    )
    await record(connection, replace(result, points=points(result, par)))
    return True

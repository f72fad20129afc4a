"""What is special about a ranked daily."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import partial

from winery.data.playing.dailies import Result, load_result, player_results
from winery.data.playing.games import Game, count_finished, days_dealt, load_game
from winery.data.playing.players import load_player, update_player
from winery.data.playing.puzzles import days_solved
from winery.data.playing.zone_changes import short_days_of
from winery.data.server.standings import GLOBAL
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, is_open_anywhere, open_days
from winery.play.calendar.periods import Period
from winery.play.calendar.zones import today_for, zone_of
from winery.play.game.actions import Ability
from winery.play.modes.base import ASSISTED_WARNING, Allowed, Contest, Mode, Seat
from winery.play.modes.daily.attempts import mark_attempt_used, open_daily, still_counts
from winery.play.modes.daily.deals import live_dailies
from winery.play.modes.daily.scoring import points
from winery.play.modes.daily.standings import read_page, record
from winery.play.players.badges_and_bests import Badge, badges, bests_beaten
from winery.play.players.streaks import Streak, streak_days, streak_of
from winery.play.runtime.club import Caller, Club
from winery.play.sending.posts import day_changed


@dataclass(frozen=True)
class DailyFinish:
    counted: bool
    """False for a game that ended after its day had closed."""
    points: int
    cards_home: int
    """The most that were home at any point, which is what a game not won is ranked by."""
    rank: int | None
    players: int
    streak: int
    next_deal: datetime
    first: bool
    """Whether it is the first daily that the player has finished."""
    has_saved_day: bool = False
    badge: Badge | None = None
    bests: tuple[str, ...] = ()
    """The personal bests that it set."""
    asks_zone: bool = False


@dataclass(frozen=True)
class DailyStats:
    results: list[Result]
    streak: Streak
    badges: list[Badge]


DailySeat = Seat[DailyFinish | None]


class DailyMode(Mode[DailyFinish | None]):
    """Its context is None until the game is over."""

    async def on_create(self, connection: Connection, game: Game) -> None:
        assert game.day
        await record(connection, Result(game.owner_id, game.rules.id, game.day, game.id))

    def allowed(self, seat: DailySeat) -> Allowed:
        # Time breaks ties, so the clock never stops.
        rights, game = replace(super().allowed(seat), clock_always_runs=True), seat.game
        if not is_open_anywhere(game.day, seat.now):
            return rights
        rights = rights.without(
            "There is no {} until this daily has closed everywhere.",
            Ability.SAME_DEAL,
            Ability.CHALLENGE,
        )
        if game.is_over or not still_counts(game, seat.now):
            return rights
        warning = None if game.assisted else ASSISTED_WARNING
        return replace(rights, one_try=True, hint_warning=warning).without(
            "A daily's review opens once your result is final: win it, or give up.", Ability.REVIEW
        )

    async def record(self, connection: Connection, seat: DailySeat, after: Game) -> None:
        day, home = after.day, after.position.cards_home
        assert day
        if after.is_over:
            await day_changed(connection, after.owner_id, day, seat.now)
            if not (seat.player.zone or seat.player.zone_offered_in):
                await update_player(connection, after.owner_id, zone_offered_in=after.id)
        if not still_counts(after, seat.now) or home <= seat.game.position.cards_home:
            return
        assert after.rating
        result = await load_result(connection, after.owner_id, after.rules.id, day)
        if result is None or home <= result.cards_home:
            return
        result = replace(
            result,
            won=after.position.is_won,
            assisted=after.assisted,
            cards_home=home,
            moves=len(after.history.moves),
            undos=after.undos,
            seconds=round(after.seconds),
        )
        await record(connection, replace(result, points=points(result, after.rating.par or 0)))

    async def observe(self, connection: Connection, seat: Seat) -> DailySeat:
        game, owner = seat.game, seat.game.owner_id
        if not (game.is_over and game.day):
            return seat
        zone, player = await zone_of(connection, owner), await load_player(connection, owner)
        today = await today_for(connection, owner, seat.now)
        results = await player_results(connection, owner)
        result = next((one for one in results if one.game_id == game.id), None)
        server = seat.caller.server_id or GLOBAL
        page = await read_page(connection, game.rules, Period.TODAY, game.day, server, owner)
        puzzle_days = await days_solved(connection, owner)
        short = await short_days_of(connection, owner)
        streak = streak_of(streak_days(results, puzzle_days), today, short)
        finish = DailyFinish(
            counted=still_counts(game, game.touched_at),
            points=result.points if result else 0,
            cards_home=result.cards_home if result else 0,
            rank=page.own.rank if page.own else None,
            players=page.players,
            streak=streak.current,
            next_deal=datetime.combine(max(today, game.day) + DAY, time(), zone),
            first=await count_finished(connection, owner, game.mode) == 1,
            has_saved_day=streak.has_saved_day,
            badge=badges(results, puzzle_days).get(game.day.replace(day=1)),
            bests=bests_beaten(results, result) if result else (),
            asks_zone=player.zone is None and player.zone_offered_in == game.id,
        )
        return replace(seat, context=finish)

    async def contests(self, club: Club, connection: Connection, caller: Caller) -> list[Contest]:
        found, today = [], await today_for(connection, caller.id, club.now())
        practised = await days_dealt(connection, caller.id, open_days(club.now())[0])
        for day, deal in await live_dailies(club, connection):
            rules = deal.cards.rules
            result = await load_result(connection, caller.id, rules.id, day)
            entry = await load_game(connection, result.game_id) if result else None
            whose = {today: "today's", today - DAY: "yesterday's"}.get(day, f"{day:%A}'s")
            found.append(
                Contest(
                    f"{whose} {rules.name} daily",
                    deal.cards,
                    partial(open_daily, club, caller, rules, day),
                    "that daily has closed everywhere",
                    entry,
                    settled=entry.is_over or not still_counts(entry, club.now())
                    if entry
                    else (rules.id, day) in practised,
                )
            )
        return found

    async def stats(self, connection: Connection, player_id: int, today: date) -> DailyStats:
        results = await player_results(connection, player_id)
        puzzle_days = await days_solved(connection, player_id)
        short = await short_days_of(connection, player_id)
        streak = streak_of(streak_days(results, puzzle_days), today, short)
        return DailyStats(results, streak, list(badges(results, puzzle_days).values()))

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        for rules, day in await days_dealt(connection, player_id, open_days(now)[0]):
            await mark_attempt_used(connection, player_id, rules, day)


MODE = DailyMode()

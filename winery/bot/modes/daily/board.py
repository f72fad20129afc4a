"""`/winery daily`, its finish, and the result that is shared."""

import datetime
from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from winery.bot.board import status
from winery.bot.board.message import board_screen
from winery.bot.board.view import (
    Board,
    Finish,
    ModeView,
    MoreMenu,
    after_game_buttons,
    new_deal,
)
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.display.zones import zone_options
from winery.bot.modes.daily.buttons import play_button
from winery.bot.modes.daily.leaderboard import (
    DAILY_CHOICES,
    leaderboard_button,
    turn_page,
)
from winery.data.playing.dailies import DAILIES, GENTLE_DAILY, MAIN_DAILIES
from winery.data.playing.games import Game
from winery.engine.cards import DECK
from winery.engine.text import counted, listed
from winery.play.calendar.dates import read_day
from winery.play.calendar.periods import Period
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import (
    DailyAttempt,
    daily_of,
    find_daily,
    left_open,
    local_today,
    open_daily,
    usual_daily,
)
from winery.play.modes.daily.mode import DailyFinish, DailySeat, DailyStats
from winery.play.modes.daily.scoring import AT_PAR
from winery.play.players.badges_and_bests import BADGES, bests
from winery.play.players.settings import set_preference
from winery.play.server.divisions.tables import Division

_BADGES_SHOWN = 4
_SQUARES = 10


class DailyView(ModeView[DailyFinish | None]):
    def title(self, game: Game) -> str:
        assert game.day
        return f"{daily_of(game).name} daily, {game.day.day} {game.day:%b}"

    def board(self, seat: DailySeat, note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if game.history.turns or game.hint or status.why_stuck(game, one_try=True):
            return board
        return replace(board, last_row=_other_dailies(game))

    def more(self, seat: DailySeat) -> MoreMenu:
        buttons = _other_dailies(seat.game)
        if daily_of(seat.game) == GENTLE_DAILY and not seat.game.is_over:
            buttons.append(Control(Act.LEARN, detail=seat.game.rules.id).button("Learn"))
        return replace(super().more(seat), rows=rows(*buttons))

    def finish(self, seat: DailySeat) -> Finish:
        assert seat.context
        found = _finish_rows(seat, seat.context)
        if seat.context.asks_zone:
            asking = "What time is it where you are?"
            found.append(Control.on(seat.game, Act.ZONE).menu(asking, zone_options(seat.now)))
        return Finish([status.finish(seat.game), *_standing(seat, seat.context)], found)

    def stats_lines(self, stats: DailyStats) -> list[str]:
        if not (stats.played or stats.streak.best):
            return []
        won, streak = sum(result.won for result in stats.results), stats.streak
        lines = [
            f"**Dailies** · won {won} of {stats.played} · best streak {counted(streak.best, 'day')}"
        ]
        if streak.has_saved_day:
            lines.append("-# Your streak will survive one missed day.")
        lines += [
            f"-# {one.name} bests: {best.points} points · {best.moves} moves · "
            f"{markup.duration(best.seconds)}"
            for one in DAILIES.values()
            if (best := bests(stats.results, one.id))
        ]
        if earned := [f"{one.metal} for {one.month:%B}" for one in stats.badges if one.metal]:
            lines.append(f"**Badges** · {', '.join(earned[: -_BADGES_SHOWN - 1 : -1])}")
        return lines + _next_badge(stats)


VIEW = DailyView()


@command("daily", "Today's deal: the same for everyone, and ranked")
@app_commands.describe(
    game="Which daily (Gentle until you have won another)",
    date="A past day, unranked: yesterday, 2026-03-01…",
)
@app_commands.choices(game=DAILY_CHOICES)
async def daily(
    request: Request, game: str | None = None, date: app_commands.Range[str, 1, 60] | None = None
) -> Screen:
    club, caller = request.club, request.caller
    today = await local_today(club, caller)
    which = find_daily(game) if game else await usual_daily(club, caller, today)
    if date is None and (earlier := await left_open(club, caller, which, today)):
        return _choice_of_days(earlier, today)
    return board_screen(
        await open_daily(club, caller, which, read_day(date, today) if date else None)
    )


@control(Act.DAILY, enrols=True)
async def play_today(request: Request) -> Screen:
    game, _, date = request.chosen.partition(" ")
    return await daily(request, game, date or None)


def _choice_of_days(earlier: Game, today: datetime.date) -> Screen:
    until = format_dt(DailyAttempt.of(earlier).closes_at, "t")
    finish = Control.on(earlier, Act.BRING_DOWN).button("Finish it", ButtonStyle.primary)
    start = Control(Act.DAILY, detail=f"{daily_of(earlier).id} {today}").button("Start today's")
    return Screen(
        [f"**{VIEW.title(earlier)}** is still open, and counts until {until}.", Row(finish, start)]
    )


@control(Act.SHARE)
async def share(request: Request) -> Screen:
    seat = await find_seat(request.club, request.caller, request.game_id)
    if not isinstance(seat.context, DailyFinish):
        raise UnknownControl
    await share_once(request.club, seat)
    return _share_screen(seat, seat.context)


@control(Act.BE_NAMED)
async def be_named(request: Request) -> Screen:
    """It is on the global leaderboard, and on old finishes."""
    await set_preference(request.club, request.caller, "public_name", True)
    if request.chosen:
        return await turn_page(request)
    return board_screen(await find_seat(request.club, request.caller, request.game_id), Where.HERE)


def _other_dailies(game: Game) -> list[Button]:
    others = (one for one in DAILIES.values() if one != daily_of(game))
    return [play_button(one, ButtonStyle.secondary) for one in others]


def _finish_rows(seat: Seat, finish: DailyFinish) -> list[Row]:
    """A win leads to Share, and a lost main daily to the gentle one. One other daily is offered."""
    game, grey, green = seat.game, ButtonStyle.secondary, ButtonStyle.success
    share, leaderboard = Control.on(game, Act.SHARE), leaderboard_button(daily_of(game), game.day)
    others = [play_button(one, grey) for one in finish.unfinished if one in MAIN_DAILIES][:1]
    if game.position.is_won:
        first = [share.button("Share", green), leaderboard]
    elif GENTLE_DAILY in finish.unfinished:
        first, others = [play_button(GENTLE_DAILY), leaderboard], [share.button("Share")]
    else:
        first, others = [new_deal(game), leaderboard], [share.button("Share")]
    return [*rows(*first), *rows(*others, *after_game_buttons(seat))]


def _place_in_division(division: Division | None, player_id: int) -> str | None:
    if not (division and (own := division.entry(player_id))):
        return None
    if not own.score:
        return f"You are in Division {division.number} this week"
    return f"**#{own.rank}** of {len(division.entries)} in Division {division.number} this week"


def _standing(seat: Seat, finish: DailyFinish) -> list[str]:
    if not finish.counted:
        return ["This ended after its day had closed, so it does not change your result."]
    among = "here" if seat.caller.server_id else "worldwide"
    rank = finish.rank and finish.points and f"**#{finish.rank}** of {finish.players:,} {among}"
    was_further = finish.cards_home > seat.game.position.cards_home
    badge = finish.badge
    lines = [
        was_further and f"Your best was {markup.cards_home(finish.cards_home)}, and that counts.",
        markup.dotted(rank, counted(finish.points, "point")),
        _place_in_division(finish.division, seat.game.owner_id),
        finish.bests and f"⭐ Personal best: {listed(finish.bests)}",
        badge
        and badge.days in BADGES.values()
        and f"🏅 You have this month's {badge.metal} badge.",
        _streak(finish.streak),
        finish.first and f"-# The next daily comes {format_dt(finish.next_deal, 'R')}.",
    ]
    return [str(line) for line in lines if line]


def _next_badge(stats: DailyStats) -> list[str]:
    """Only if there are enough days left in the month to earn it."""
    first, last = Period.MONTH.span(stats.today)
    played = next((badge.days for badge in stats.badges if badge.month == first), 0)
    ahead = [(days - played, metal) for metal, days in BADGES.items() if days > played]
    if not ahead or min(ahead)[0] > (last - stats.today).days + 1:
        return []
    more, metal = min(ahead)
    return [f"-# Play on {counted(more, 'more day')} this month for a {metal} badge."]


def _share_screen(seat: Seat, finish: DailyFinish) -> Screen:
    """The shared result names no card and no move, so it spoils nothing."""
    game, full = seat.game, min(finish.points * _SQUARES // AT_PAR, _SQUARES)
    moves, par = len(game.history.moves), game.rating and game.rating.par
    if game.position.is_won and par and not game.is_low_level:
        result = f"🍷 Won in {moves} moves, {status.against_par(moves, par)}"
    elif game.position.is_won:
        result = f"🍷 Won in {moves} moves"
    else:
        result = f"{finish.cards_home} of {len(DECK)} cards home"
    notes = (game.undos and counted(game.undos, "undo"), game.assisted and "assisted")
    lines = [
        f"**{VIEW.title(game)}** · {markup.name(seat.caller.name)}",
        markup.dotted(result, *notes, not finish.counted and "late"),
        f"{'🟩' * full}{'⬛' * (_SQUARES - full)} {counted(finish.points, 'point')}",
        _streak(finish.streak),
    ]
    play = rows(play_button(daily_of(game)), leaderboard_button(daily_of(game), game.day))
    return Screen(["\n".join(filter(None, lines)), *play], Where.PUBLIC)


def _streak(days: int) -> str | None:
    return f"🔥 {days}-day streak" if days else None

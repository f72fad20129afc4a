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
    reuse_deal_buttons,
    review_buttons,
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
)
from winery.data.playing.dailies import DAILIES, GENTLE_DAILY, MAIN_DAILIES
from winery.data.playing.games import Game
from winery.engine.analysis.pace import STAGES, moves_lost
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.text import counted, listed
from winery.play.calendar.dates import read_day
from winery.play.game.actions import Ability
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes import allowed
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
from winery.play.players.badges_and_bests import BADGES, Badge, bests
from winery.play.players.settings import set_preference
from winery.play.server.divisions.tables import Division


class DailyView(ModeView[DailyFinish | None]):
    def title(self, game: Game) -> str:
        assert game.day
        return f"{daily_of(game).name} daily, {game.day.day} {game.day:%b}"

    def board(self, seat: DailySeat, note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if daily_of(game) != GENTLE_DAILY or game.history.turns or game.hint:
            return board
        return replace(board, last_row=_other_dailies(game), opening=status.rules_in_brief(seat))

    def more(self, seat: DailySeat) -> MoreMenu:
        buttons = _other_dailies(seat.game)
        if daily_of(seat.game) == GENTLE_DAILY:
            buttons.append(Control(Act.LEARN, detail=seat.game.rules.id).button("Learn"))
        return replace(super().more(seat), rows=rows(*buttons))

    def finish(self, seat: DailySeat) -> Finish:
        game = seat.game
        assert seat.context
        found = _finish_rows(seat, seat.context)
        if seat.context.first and not seat.player.public_name:
            found += rows(Control.on(game, Act.BE_NAMED).button("Name me on the global board"))
        if seat.context.asks_zone:
            asking = "Your time zone: what time is it?"
            found.append(Control.on(game, Act.ZONE).menu(asking, zone_options(seat.now)))
        if Ability.SAME_DEAL in allowed(seat):
            found += rows(*reuse_deal_buttons(seat))
        return Finish([status.finish(game), _standing(seat, seat.context)], found)

    def stats_lines(self, stats: DailyStats) -> list[str]:
        won, streak = sum(result.won for result in stats.results), stats.streak
        lines = [
            markup.dotted(
                "**Dailies**",
                f"won {won} of {stats.played}",
                f"streak {streak.current}, best {streak.best}",
                streak.has_saved_day and "1 day saved",
            )
        ]
        lines += [
            f"-# {one.name} bests: {best.points} points · {best.moves} moves · "
            f"{markup.duration(best.seconds)}"
            for one in DAILIES.values()
            if (best := bests(stats.results, one.id))
        ]
        if badges := stats.badges:
            earned = [f"{one.month:%b %Y} {one.metal}" for one in badges[-7:-1] if one.metal]
            lines.append(markup.dotted("**Badges**", describe_badge(badges[-1]), *earned[::-1]))
        return lines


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
    await set_preference(request.club, request.caller, "public_name", True)
    return board_screen(await find_seat(request.club, request.caller, request.game_id), Where.HERE)


def _other_dailies(game: Game) -> list[Button]:
    others = (one for one in DAILIES.values() if one != daily_of(game))
    return [play_button(one, ButtonStyle.secondary) for one in others]


def _finish_rows(seat: Seat, finish: DailyFinish) -> list[Row]:
    """A lost main daily leads to the gentle one. A won one does not mention it."""
    game, grey = seat.game, ButtonStyle.secondary
    won, leaderboard = game.position.is_won, leaderboard_button(daily_of(game), game.day)
    share = Control.on(game, Act.SHARE).button("Share", ButtonStyle.success if won else grey)
    others = [play_button(one, grey) for one in finish.unfinished if one in MAIN_DAILIES]
    found = [Row(share, *review_buttons(seat)), *rows(leaderboard, *others)]
    if not won and GENTLE_DAILY in finish.unfinished:
        return [Row(play_button(GENTLE_DAILY)), *found]
    return found


def _place_in_division(division: Division | None, player_id: int) -> str | None:
    if not (division and (own := division.entry(player_id))):
        return None
    if not own.score:
        return f"You are in Division {division.number} this week"
    return f"**#{own.rank}** of {len(division.entries)} in Division {division.number} this week"


def _standing(seat: Seat, finish: DailyFinish) -> str:
    if not finish.counted:
        standing = "This ended after its day had closed, so it does not change your result."
    else:
        among = "here" if seat.caller.server_id else "worldwide"
        rank = finish.rank and f"**#{finish.rank}** of {finish.players:,} {among} so far"
        best = (
            finish.cards_home > seat.game.position.cards_home and f"best {finish.cards_home} home"
        )
        standing = markup.dotted(rank, best, counted(finish.points, "point"))
    streak = markup.dotted(_streak(finish.streak), finish.has_saved_day and "1 day saved")
    lines = [
        standing,
        _place_in_division(finish.division, seat.game.owner_id),
        finish.bests and f"⭐ Personal best: {listed(finish.bests)}",
        markup.dotted(streak, f"Next deal {format_dt(finish.next_deal, 'R')}"),
        finish.badge and f"-# {describe_badge(finish.badge)}",
    ]
    return "\n".join(str(line) for line in lines if line)


def describe_badge(badge: Badge) -> str:
    ahead = [f"{metal} at {days}" for metal, days in BADGES.items() if days > badge.days]
    earned = badge.metal and f"{badge.metal} badge"
    return markup.dotted(f"{counted(badge.days, 'day')} in {badge.month:%b}", earned, *ahead[-1:])


def _share_screen(seat: Seat, finish: DailyFinish) -> Screen:
    """The shared result names no card and no move, so it spoils nothing."""
    game, moves = seat.game, len(seat.game.history.moves)
    if game.position.is_won and game.rating and game.rating.par:
        result = f"Won in {moves}, {status.against_par(moves, game.rating.par)}"
    else:
        result = f"{finish.cards_home} of 52 home"
    notes = (game.undos and counted(game.undos, "undo"), game.assisted and "assisted")
    lines = [
        f"**{VIEW.title(game)}** · {markup.name(seat.caller.name)}",
        _progress_squares(game),
        markup.dotted(result, *notes, not finish.counted and "late"),
        _streak(finish.streak),
    ]
    play = rows(play_button(daily_of(game)), leaderboard_button(daily_of(game), game.day))
    return Screen(["\n".join(filter(None, lines)), *play], Where.PUBLIC)


def _streak(days: int) -> str | None:
    return f"🔥 {days}-day streak" if days else None


def _progress_squares(game: Game) -> str:
    """A square for each tenth of the cards: blue ahead of par, green level, then yellow and red."""
    par = read_printed_moves(game.rating.line if game.rating else "")
    lost = moves_lost(game.history.start, game.history.moves, par)
    squares = "".join("🟦" if n < 0 else "🟩" if n == 0 else "🟨" if n < 4 else "🟥" for n in lost)
    return squares.ljust(STAGES, "⬛") + ("🍷" if game.position.is_won else "🥀")

"""`/winery daily`, its finish, and the result that is shared."""

import datetime
from dataclasses import replace
from typing import Any

from discord import ButtonStyle, Interaction, app_commands
from discord.app_commands import Choice
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control, refusal_screen
from winery.bot.display import markup
from winery.bot.display.choices import refused, zone_options
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where, for_everyone
from winery.bot.game import status
from winery.bot.game.message import Board, Finish, ModeView, MoreMenu, board_screen, new_deal
from winery.bot.modes.daily import achievements, improve
from winery.bot.modes.daily.compare import compare_button
from winery.bot.modes.daily.parts import DAILY_CHOICES, leaderboard_button, play_button
from winery.data.game.games import Game
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, MAIN_DAILIES, Daily
from winery.engine.cards import DECK
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY
from winery.play.calendar.typed_times import WhichDay, format_day, read_day
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily import attempts
from winery.play.modes.daily.attempts import RESULT_IS_FINAL, DailyAttempt, daily_of
from winery.play.modes.daily.mode import DailyFinish, DailySeat, DailyStats
from winery.play.modes.daily.scoring import AT_PAR
from winery.play.modes.daily.standings import Standing
from winery.words import all_of, number, say, tr, tr_count, tr_in, written_date

_SQUARES = 10
_MOST_NAMED = 3
_VOID = tr("A moderator has voided this result in this server.")


async def suggest_days(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    """Offer the days that the typed text may mean, or the past week if there is none."""
    request = Request(interaction)
    own = await attempts.player_day(request.services, request.caller)
    days = [own.today - ago * DAY for ago in range(1, 8)]
    if typed.strip():
        try:
            days = [read_day(typed, own.today, own.zone)]
        except WhichDay as question:
            days = question.days
        except Refusal as refusal:
            return refused(refusal, typed)
    return [Choice(name=written_date(day, "EEE d MMM y"), value=str(day)) for day in days]


class DailyView(ModeView[DailyFinish | None]):
    def title(self, game: Game) -> str:
        assert game.day
        return f"{daily_of(game).title}, {written_date(game.day, 'd MMM')}"

    def board(self, seat: DailySeat, note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if seat.notice == RESULT_IS_FINAL:
            return board
        if to_beat := DailyAttempt.of(game).to_beat:
            return replace(board, lines=[tr("To beat: {moves}", moves=markup.moves(to_beat))])
        if game.history.turns or game.hint or board.is_stuck:
            return board
        return replace(board, last_row=_other_dailies(game))

    def more(self, seat: DailySeat) -> MoreMenu:
        game, buttons = seat.game, _other_dailies(seat.game)
        if game.is_over:
            buttons += [_review_button(game), leaderboard_button(daily_of(game), game.day)]
        elif daily_of(game) == GENTLE_DAILY:
            buttons.append(Control(Act.LEARN, detail=game.rules.id).button(tr("Learn")))
        if DailyAttempt.of(game).to_beat:
            return MoreMenu(tr("Your win still counts."), rows(*buttons))
        return replace(super().more(seat), rows=rows(*buttons))

    def finish(self, seat: DailySeat) -> Finish:
        assert seat.context
        found = _finish_rows(seat, seat.context)
        if seat.context.asks_channel:
            here = Control(Act.POST_CHANNEL, detail="finish")
            found += rows(here.button(tr("Post results in this channel")))
        if seat.context.asks_zone:
            asking = tr("What time is it where you are?")
            found.append(Control.on(seat.game, Act.ZONE).menu(asking, zone_options(seat.now)))
        return Finish([status.finish(seat.game), *_standing(seat, seat.context)], found)

    def buttons_in_my_games(self, seat: DailySeat) -> list[Button]:
        assert seat.context
        found = [compare_button(seat.game)] * bool(seat.caller.server_id)
        return found + [improve.improve_button(seat.game)] * seat.context.can_improve

    def stats_lines(self, stats: DailyStats) -> list[str]:
        return achievements.stats_lines(stats)


@command("daily", tr("Today's deal: the same for everyone, and ranked"))
@app_commands.describe(
    game=tr("Which daily (by default, the featured one)"),
    date=tr("A past day, unranked: yesterday, 2026-03-01…"),
)
@app_commands.choices(game=DAILY_CHOICES)
@app_commands.autocomplete(date=suggest_days)
async def daily(
    request: Request, game: str | None = None, date: app_commands.Range[str, 1, 60] | None = None
) -> Screen:
    services, caller = request.services, request.caller
    own = await attempts.player_day(services, caller)
    named = attempts.find_daily(game) if game else None
    which, other = await attempts.daily_to_open(services, caller, own, named)
    if other and date is None:
        return _choice_of_attempts(other, which, own.today)
    try:
        day = read_day(date, own.today, own.zone) if date else None
    except WhichDay as question:
        buttons = [
            Control(Act.DAILY, detail=f"{which.id} {one}").button(format_day(one))
            for one in question.days
        ]
        return refusal_screen(question, *buttons)
    return board_screen(await attempts.open_daily(services, caller, which, day, own))


@control(Act.DAILY, enrols=True)
async def play_today(request: Request) -> Screen:
    game, _, date = request.chosen.partition(" ")
    return await daily(request, game, date or None)


def _choice_of_attempts(earlier: Game, which: Daily, today: datetime.date) -> Screen:
    until = format_dt(DailyAttempt.of(earlier).closes_at, "t")
    finish = Control.on(earlier, Act.BRING_DOWN).button(tr("Finish it"), ButtonStyle.primary)
    label = which.title if earlier.day == today else tr("Start today's")
    start = Control(Act.DAILY, detail=f"{which.id} {today}").button(label)
    title = DailyView().title(earlier)
    text = tr("**{daily}** is still open, and counts until {time}.", daily=title, time=until)
    return Screen([text, Row(finish, start)])


@control(Act.SHARE)
async def share(request: Request) -> Screen:
    seat = await find_seat(request.services, request.caller, request.game_id)
    if not isinstance(seat.context, DailyFinish):
        raise UnknownControl
    if seat.context.standing.is_void:
        raise Refusal(_VOID)
    await share_once(request.services, seat)
    with for_everyone():
        return _share_screen(seat, seat.context)


def _other_dailies(game: Game) -> list[Button]:
    others = (one for one in DAILIES.values() if one != daily_of(game))
    return [play_button(one, ButtonStyle.secondary) for one in others]


def _finish_rows(seat: Seat, finish: DailyFinish) -> list[Row]:
    """Return five buttons at most. Compare leads after a win, and another game after a loss."""
    game, grey, green = seat.game, ButtonStyle.secondary, ButtonStyle.success
    won, has_board = finish.best.position.is_won, seat.caller.server_id and finish.standing.day
    table = compare_button(game) if has_board else leaderboard_button(daily_of(game), game.day)
    share = Control.on(finish.best, Act.SHARE).button(tr("Share"))
    again = improve.improve_button(game) if finish.can_improve else _review_button(game)
    more = Control.on(game, Act.AFTER_GAME).button(tr_in("board button", "More"))
    if not won:
        another = play_button(GENTLE_DAILY) if GENTLE_DAILY in finish.unfinished else new_deal(game)
        return [*rows(another, table), *rows(share, again, more)]
    (table if has_board else share).style = green
    others = [play_button(one, grey) for one in finish.unfinished if one in MAIN_DAILIES][:1]
    return [*rows(table, share), *rows(again, *others, more)]


def _review_button(game: Game) -> Button:
    return Control.on(game, Act.REVIEW).button(tr("Review"))


def _place_in_week(standing: Standing) -> str | None:
    if not (standing.week and (standing.division or standing.week.players > 1)):
        return None
    rank, players, division = standing.week.rank, number(standing.week.players), standing.division
    if not division:
        return tr("**#{rank}** of {players} this week", rank=rank, players=players)
    if not rank:
        return tr("You are in Division {division} this week", division=division)
    place = {"rank": rank, "players": players, "division": division}
    return tr("**#{rank}** of {players} in Division {division} this week", **place)


def _standing(seat: Seat, finish: DailyFinish) -> list[str]:
    if not finish.counted:
        return [tr("This ended after its day had closed, so it does not change your result.")]
    if finish.standing.is_void:
        return [say(_VOID)]
    was_further = finish.result.cards_home > finish.best.position.cards_home
    lines = [
        improve.result_line(seat, finish),
        was_further
        and tr_count(
            "Your best was {count} card home, and that counts.",
            "Your best was {count} cards home, and that counts.",
            finish.result.cards_home,
        ),
        markup.dotted(_place_today(seat, finish), markup.points(finish.result.points)),
        _place_in_week(finish.standing),
        *achievements.finish_lines(finish),
        # Translators: {when} is a relative time, such as "in 5 hours".
        "-# " + tr("The next daily comes {when}.", when=format_dt(finish.next_deal, "R")),
    ]
    return [str(line) for line in lines if line]


def _place_today(seat: Seat, finish: DailyFinish) -> str | None:
    """Name the winners whom the player beat, or else give their rank."""
    if beaten := finish.standing.beaten:
        shown = beaten if len(beaten) <= _MOST_NAMED else beaten[: _MOST_NAMED - 1]
        names = [f"**{markup.name(name)}**" for name in shown]
        if rest := len(beaten) - len(shown):
            # Translators: It ends a list of people, as in "You beat Ana, Bo and 12 others".
            names.append(tr_count("{count} other", "{count} others", rest))
        return tr("You beat {names}", names=all_of(names))
    if not ((place := finish.standing.day) and finish.result.points):
        return None
    players = number(place.players)
    if seat.caller.server_id:
        return tr("**#{rank}** of {players} here", rank=place.rank, players=players)
    return tr("**#{rank}** of {players} worldwide", rank=place.rank, players=players)


def _share_screen(seat: Seat, finish: DailyFinish) -> Screen:
    """Draw a result for the channel. It names no card and no move, so it spoils nothing."""
    game, full = finish.best, min(finish.result.points * _SQUARES // AT_PAR, _SQUARES)
    home, par = finish.result.cards_home, None if game.is_low_level else game.par
    if game.position.is_won:
        result = "🍷 " + markup.won_in(len(game.history.moves), par)
    else:
        result = tr("{count} of {total} cards home", count=home, total=len(DECK))
    late = not finish.counted and tr_in("finished after its day had closed", "late")
    undos, assisted = game.undos and markup.undos(game.undos), game.assisted and tr("assisted")
    lines = [
        f"**{DailyView().title(game)}** · {markup.name(seat.caller.name)}",
        markup.dotted(result, undos, assisted, late),
        f"{'🟩' * full}{'⬛' * (_SQUARES - full)} {markup.points(finish.result.points)}",
        achievements.streak_line(finish.streak),
    ]
    play = rows(play_button(daily_of(game)), leaderboard_button(daily_of(game), game.day))
    return Screen(["\n".join(filter(None, lines)), *play], Where.PUBLIC)

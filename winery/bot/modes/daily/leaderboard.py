"""`/winery leaderboard`: the server's board, the global one, and a division's table."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import date

from discord import SelectOption, app_commands
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where, for_everyone
from winery.bot.modes.daily import parts
from winery.bot.modes.daily.parts import DAILY_CHOICES, division_button, entry_line, play_button
from winery.data.modes.daily import DAILIES, OVERALL, Daily
from winery.engine.errors import Refusal
from winery.play.calendar.days import Period
from winery.play.modes.daily.attempts import find_daily, local_today
from winery.play.modes.daily.featured import featured_for
from winery.play.modes.daily.scoring import RULE
from winery.play.modes.daily.standings import DAYS_KEPT, NOT_KEPT, Page, leaderboard
from winery.play.players.settings import set_preference
from winery.play.server import divisions
from winery.words import say, tr, tr_count, tr_in, written_date


@control(Act.DIVISION, enrols=True)
async def show_division(request: Request) -> Screen:
    match request.chosen.split():
        case []:
            return await _division_screen(request, Where.PRIVATE, "week")
        case [week, number] if number.isdecimal():
            return await _division_screen(request, Where.ASIDE, week, int(number))
    raise UnknownControl


async def _division_screen(request: Request, where: Where, period: str, number: int = 0) -> Screen:
    """Draw a division, by default the caller's. It names losers too, so it is never public."""
    services, caller, last_week = request.services, request.caller, period == "last-week"
    today = await local_today(services, caller)
    week, division = await divisions.division_table(
        services, caller, today, last_week=last_week, number=number
    )
    other_week = _division_button(tr("This week") if last_week else tr("Last week"), not last_week)
    if division is None:
        none_yet = tr_count(
            "Divisions begin once {count} person here has played a daily in a week.",
            "Divisions begin once {count} people here have played a daily in a week.",
            divisions.FEWEST_PLAYERS,
        )
        text = tr("There were no divisions here last week.") if last_week else none_yet
        return Screen([text, *rows(play_button(), other_week)], where)

    heading = tr("Division {number} of {total}", number=division.number, total=division.divisions)
    lines = [
        f"## {heading}",
        f"-# {_when(Period.WEEK, week.monday)}",
        *(
            entry_line(one, own=one.player_id == caller.id, is_ranked=one.score > 0)
            for one in division.entries
        ),
    ]
    if period not in ("week", "last-week"):
        lines.insert(2, "-# " + tr("Divisions are played by the week, so this is this week's."))
    if not last_week and week.sunday < today:
        lines.append("-# " + tr("The new divisions are drawn once Sunday has ended everywhere."))
    elif not (last_week or number or division.entry(caller.id)):
        lines.append("-# " + tr("Play any daily to join a division this week."))
    neighbours = [
        _division_button(tr("Division {number}", number=n), last_week, n)
        for n in (division.number - 1, division.number + 1)
        if 1 <= n <= division.divisions
    ]
    return Screen(["\n".join(lines), *rows(play_button(), other_week), *rows(*neighbours)], where)


def _division_button(label: str, last_week: bool, number: int = 0) -> Button:
    week = "last-week" if last_week else "week"
    return Control(Act.DIVISION, detail=f"{week} {number}").button(label)


SERVER, GLOBAL, DIVISION = "server", "global", "division"


_GAMES = {OVERALL: tr("Overall")} | {daily.id: daily.name for daily in DAILIES.values()}
_PERIODS = {
    "today": tr("Today"),
    "yesterday": tr("Yesterday"),
    "week": tr("This week"),
    "last-week": tr("Last week"),
    "month": tr("This month"),
    "last-month": tr("Last month"),
    "all": tr("All time"),
}
_PERIOD_CHOICES = [
    Choice(name=tr_in("leaderboard period", "today"), value="today"),
    Choice(name=tr_in("leaderboard period", "yesterday"), value="yesterday"),
    Choice(name=tr_in("leaderboard period", "week"), value="week"),
    Choice(name=tr_in("leaderboard period", "last-week"), value="last-week"),
    Choice(name=tr_in("leaderboard period", "month"), value="month"),
    Choice(name=tr_in("leaderboard period", "last-month"), value="last-month"),
    Choice(name=tr_in("leaderboard period", "all"), value="all"),
]
_SCOPE_CHOICES = [
    Choice(name=tr_in("leaderboard scope", "server"), value=SERVER),
    Choice(name=tr_in("leaderboard scope", "global"), value=GLOBAL),
    Choice(name=tr_in("leaderboard scope", "division"), value=DIVISION),
]
_SCOPE_BUTTONS = {
    SERVER: tr_in("leaderboard scope", "Server"),
    GLOBAL: tr_in("leaderboard scope", "Global"),
}
_PAST = {"yesterday": Period.TODAY, "last-week": Period.WEEK, "last-month": Period.MONTH}


@dataclass(frozen=True)
class _Selection:
    """Which board and page a control leads to. As text, it is the control's detail."""

    game: str
    period: str
    """One of `_PERIODS`, or a date."""
    scope: str
    page: int = 1

    def __str__(self) -> str:
        return f"{self.game} {self.period} {self.scope} {self.page}"


@command("leaderboard", tr("The standings of the dailies"))
@app_commands.describe(game=tr("Which daily"), period=tr("Over how long"), scope=tr("Among whom"))
@app_commands.choices(
    game=[Choice(name=_GAMES[OVERALL], value=OVERALL), *DAILY_CHOICES],
    period=_PERIOD_CHOICES,
    scope=_SCOPE_CHOICES,
)
async def show(
    request: Request, game: str | None = None, period: str | None = None, scope: str | None = None
) -> Screen:
    if scope == DIVISION:
        return await _division_screen(request, Where.PRIVATE, period or "week")
    if game is None and period in ("today", "yesterday"):
        _, day = _read_period(period, await local_today(request.services, request.caller))
        game = (await featured_for(request.services, request.caller, day)).id
    game = game or OVERALL
    period = period or ("week" if game == OVERALL else "today")
    where = Where.PRIVATE if request.interaction.message else Where.PUBLIC
    return await _page(request, _Selection(game, period, scope or parts.WHICHEVER), where)


@control(Act.LEADERBOARD, enrols=True)
async def turn_page(request: Request) -> Screen:
    """Show another page or board. Anyone but whoever asked for this one gets their own copy."""
    match request.chosen.split():
        case [game, period, scope, number, *_] if number.isdecimal():
            own = request.control.subject == request.caller.id
            stays = own and (scope != GLOBAL or request.on_private_message)
            game = OVERALL if game == parts.WHICHEVER else game
            view = _Selection(game, period, scope, int(number))
            return await _page(request, view, Where.HERE if stays else Where.PRIVATE)
    raise UnknownControl


@control(Act.BE_NAMED)
async def be_named(request: Request) -> Screen:
    await set_preference(request.services, request.caller, "public_name", True)
    return await turn_page(request)


@control(Act.SCORING)
async def scoring(_request: Request) -> Screen:
    par = tr("Par is the shortest win known; ★ means proved shortest. A hint makes a win assisted.")
    day = tr("One daily's board for a day ranks wins by moves, then undos, then time.")
    lines = ["## " + tr("Scoring"), say(RULE), f"-# {par}", f"-# {day}"]
    return Screen(["\n".join(lines), *rows(play_button())])


async def _page(request: Request, view: _Selection, where: Where) -> Screen:
    caller, daily = request.caller, None if view.game == OVERALL else find_daily(view.game)
    if view.scope == SERVER and not caller.server_id:
        raise Refusal(tr("This is not a server, so only the global board can be shown here."))
    server_id = 0 if view.scope == GLOBAL else caller.server_id or 0
    today = await local_today(request.services, caller)
    period, day = _read_period(view.period, today)
    page = await leaderboard(request.services, caller, daily, period, day, server_id, view.page)
    if where is Where.PUBLIC and (not server_id or (page.own and not page.own.has_won)):
        where = Where.PRIVATE  # It would show who an anonymous asker is, or leave the asker out.
    view = replace(view, scope=SERVER if server_id else GLOBAL, page=page.number)
    private = where is Where.PRIVATE or request.on_private_message
    with nullcontext() if private else for_everyone():
        among = tr("this server") if server_id else tr_in("leaderboard scope", "everyone")
        players = tr_count("{count} player", "{count} players", page.players)
        title = tr("{game} leaderboard", game=daily.name) if daily else tr("Overall leaderboard")
        lines = [f"## {title}", f"-# {markup.dotted(_when(period, day), among, players)}"]
        lines += _entries(page, private) if page.entries else [_why_empty(period, day, today)]
        buttons = await _controls(request, view, page, daily, today)
        return Screen(["\n".join(lines), *buttons], where)


def _read_period(name: str, today: date) -> tuple[Period, date]:
    if name in _PAST:
        return _PAST[name], _PAST[name].before(today)
    if name in _PERIODS:
        return Period(name), today
    with suppress(ValueError):
        return Period.TODAY, date.fromisoformat(name)
    raise UnknownControl


def _when(period: Period, day: date) -> str:
    first = period.span(day)[0]
    match period:
        case Period.TODAY:
            return written_date(first, "d MMM")
        case Period.WEEK:
            return tr("Week of {date}", date=written_date(first, "d MMM"))
        case Period.MONTH:
            return written_date(first, "MMMM")
        case Period.ALL:
            return tr("All time")


def _why_empty(period: Period, day: date, today: date) -> str:
    if period is Period.TODAY and (today - day).days > DAYS_KEPT:
        return say(NOT_KEPT)
    if period.span(day)[1] < today:
        return tr("Nobody played.")
    return tr("Nobody has played yet. The top spot is free.")


def _entries(page: Page, private: bool) -> list[str]:
    """Return the rows. A public board says nothing of "you", and only counts those with no win."""
    named = [entry for entry in page.entries if private or entry.has_won]
    lines = [entry_line(entry, own=private and entry == page.own) for entry in named]
    if unnamed := len(page.entries) - len(named):
        more = tr("{count} more played.", count=unnamed)
        lines.append("-# " + (more if named or page.pages > 1 else tr("Nobody here has won yet.")))
    if page.own is None and private:
        lines.append("-# " + tr("You are not on this board yet."))
    elif page.own and page.own not in page.entries and (private or page.own.has_won):
        lines += ["⋯", entry_line(page.own, own=private)]
    return lines


async def _controls(
    request: Request, view: _Selection, page: Page, daily: Daily | None, today: date
) -> list[Row]:
    def to(slot: str, other: _Selection) -> Control:
        """Return a control for another view. `slot` keeps two that lead to the same one apart."""
        return Control(Act.LEADERBOARD, request.caller.id, 0, f"{other} {slot}")

    def option(label: str, is_shown: bool, other: _Selection) -> SelectOption:
        return SelectOption(label=label, value=str(other), default=is_shown)

    top, shown = replace(view, page=1), _read_period(view.period, today)
    games = (option(name, id_ == view.game, replace(top, game=id_)) for id_, name in _GAMES.items())
    periods = (
        option(label, _read_period(one, today) == shown, replace(top, period=one))
        for one, label in _PERIODS.items()
    )
    found = [
        to("game", top).menu(tr("Which daily"), games),
        to("period", top).menu(tr("Period"), periods),
    ]
    if page.pages > 1:
        back, on = replace(view, page=page.number - 1), replace(view, page=page.number + 1)
        found[:0] = rows(
            to("back", back).button(tr_in("page", "Previous"), enabled=page.number > 1),
            to("on", on).button(tr_in("page", "Next"), enabled=page.number < page.pages),
        )
    buttons = [play_button(daily), Control(Act.SCORING).button(tr("Scoring"))]
    if view.scope == SERVER:
        buttons.append(parts.champions_button())
    elif page.own and page.own.name is None:
        buttons.append(to("name", view)._replace(act=Act.BE_NAMED).button(tr("Name me")))
    if server_id := request.caller.server_id:
        if await divisions.has_divisions(request.services, server_id, today):
            buttons.append(division_button())
        if view.scope == GLOBAL or page.has_outsiders:
            other = GLOBAL if view.scope == SERVER else SERVER
            buttons.append(to("scope", replace(top, scope=other)).button(_SCOPE_BUTTONS[other]))
    return [*found, *rows(*buttons)]

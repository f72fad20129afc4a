"""`/winery moderate`: a player's results, the rulings on them, and the log."""

from discord import ButtonStyle, SelectOption, User, app_commands
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import MOST_OPTIONS, Act, Control, Row, UnknownControl
from winery.bot.display.screen import Part, Screen, Where
from winery.data.modes.daily import DAILIES
from winery.data.server.moderation import Ruling, RulingKind
from winery.play.calendar.days import DAY
from winery.play.calendar.typed_times import format_day, read_day
from winery.play.modes.daily.attempts import find_daily
from winery.play.server import moderation
from winery.play.server.moderation import ReportedResult
from winery.words import say, tr, written_date

_MIN_TYPED_TO_FLAG = 10
"""A result is flagged if at least this many of its moves were typed as one line."""
_ROOM_FOR_NAMES = 500


@command(
    "moderate", tr("Check a player's results, void one, or exclude them (needs Manage Server)")
)
@app_commands.describe(player=tr("Whom to look at; without one, the log"))
async def show(request: Request, player: User | None = None) -> Screen:
    if player:
        return await _player_screen(request, player.id, Where.PRIVATE)
    return await _log_screen(request, 0, Where.PRIVATE)


async def _log_screen(request: Request, skip: int, where: Where) -> Screen:
    server_id = _managed_server(request)
    rulings, excluded = await moderation.server_log(request.services, server_id)
    lines = [
        "## " + tr("Moderation"),
        tr("Pick a player to see their results, void one, or exclude them."),
    ]
    if excluded:
        shown = markup.names_that_fit(list(map(markup.name, excluded)), _ROOM_FOR_NAMES)
        lines.append(tr("**Excluded** · {names}", names=shown))
    text = "\n".join([*lines, *(_log(rulings) or ["-# " + tr("There have been no rulings here.")])])
    return Screen([text, *await _player_menu(request, tr("Look at a player"), skip)], where)


async def _player_menu(request: Request, placeholder: str, skip: int = 0) -> list[Row]:
    """Offer those who have played here. Discord's own menu lacks anyone who left or was banned."""
    players = await moderation.known_players(request.services, _managed_server(request))
    options = [
        SelectOption(label=name or tr("Former player"), value=str(id_))
        for id_, name in players[skip : skip + MOST_OPTIONS + 1]
    ]
    if len(options) > MOST_OPTIONS:
        more = SelectOption(label=tr("More players…"), value=f"from {skip + MOST_OPTIONS - 1}")
        options[MOST_OPTIONS - 1 :] = [more]
    return [Control(Act.MODERATE).menu(placeholder, options)] if options else []


@control(Act.MODERATE)
async def choose_player(request: Request) -> Screen:
    match request.chosen.split():
        case ["from", skip] if skip.isdecimal():
            return await _log_screen(request, int(skip), Where.ASIDE)
        case [player_id] if player_id.isdecimal():
            return await _player_screen(request, int(player_id), Where.ASIDE)
    raise UnknownControl


@control(Act.VOID, enrols=True)
async def void(request: Request) -> Screen:
    _managed_server(request)
    services, player_id = request.services, request.control.subject
    match request.chosen.split():
        case [game, when, "on" | "off" as state]:
            result = find_daily(game), read_day(when, services.now().date() + DAY)
            what = RulingKind.VOIDED if state == "on" else RulingKind.RESTORED
            await moderation.rule(services, request.caller, player_id, what, result)
            return await _player_screen(request, player_id, Where.ASIDE)
    raise UnknownControl


@control(Act.EXCLUDE, enrols=True)
async def exclude(request: Request) -> Screen:
    _managed_server(request)
    what = RulingKind.EXCLUDED if request.chosen == "on" else RulingKind.LET_BACK_IN
    await moderation.rule(request.services, request.caller, request.control.subject, what)
    return await _player_screen(request, request.control.subject, Where.ASIDE)


def _managed_server(request: Request) -> int:
    return request.managed_server(
        in_a_dm=tr("Moderating is done in a server, not in a DM."),
        not_allowed=tr("Moderating needs the Manage Server permission."),
    )


async def _player_screen(request: Request, player_id: int, where: Where) -> Screen:
    found = await moderation.report_on(request.services, _managed_server(request), player_id)
    lines = [
        f"## {markup.name(found.member.name)}",
        *[tr("**Excluded from this server's boards.**")] * found.member.is_excluded,
    ]
    lines += list(map(_describe, found.results)) or [tr("No recent dailies.")]
    lines += _log(found.log)
    lines.append("-# " + tr("A ruling holds in this server only, and can be undone."))
    parts: list[Part] = ["\n".join(lines)]
    if options := list(map(_option, found.results)):
        menu = Control(Act.VOID, player_id).menu(tr("Void a result, or restore one"), options)
        parts.append(menu)
    button = Control(Act.EXCLUDE, player_id, detail="on").button(tr("Exclude"), ButtonStyle.danger)
    if found.member.is_excluded:
        button = Control(Act.EXCLUDE, player_id, detail="off").button(tr("Let them back in"))
    another = await _player_menu(request, tr("Look at another player"))
    return Screen([*parts, Row(button), *another], where)


def _title(one: ReportedResult) -> str:
    return f"{say(DAILIES[one.result.daily].name)}, {written_date(one.result.day, 'd MMM')}"


def _describe(one: ReportedResult) -> str:
    result = one.result
    if result.won and one.typed >= result.moves:
        typed = tr("typed in one line")
    else:
        # Translators: The count is of moves.
        typed = tr("{count} typed at once", count=one.typed)
    outcome = markup.moves(result.moves) if result.won else markup.cards_home(result.cards_home)
    how = markup.dotted(
        markup.duration(result.seconds),
        result.assisted and tr("assisted"),
        one.typed >= _MIN_TYPED_TO_FLAG and typed,
    )
    # Translators: Said of a result that a moderator has struck off.
    voided = one.voided and tr("**void**")
    return f"{markup.dotted(_title(one), outcome, voided)}\n-# {how}"


def _option(one: ReportedResult) -> SelectOption:
    if one.voided:
        # Translators: The result is a daily's name and its date, as in "Winery, 3 Mar".
        label, state = tr("Restore {result}", result=_title(one)), "off"
    else:
        # Translators: A verb. The result is a daily's name and its date, as in "Winery, 3 Mar".
        label, state = tr("Void {result}", result=_title(one)), "on"
    return SelectOption(label=label, value=f"{one.result.daily} {one.result.day} {state}")


def _log(rulings: list[Ruling]) -> list[str]:
    return [f"-# {format_dt(one.at, 'd')} {_describe_ruling(one)}" for one in rulings]


def _describe_ruling(ruling: Ruling) -> str:
    fields = {"player": _name(ruling.player), "moderator": _name(ruling.moderator)}
    if ruling.daily and ruling.day:
        fields |= {"game": DAILIES[ruling.daily].name, "day": format_day(ruling.day)}
    match ruling.what:
        case RulingKind.VOIDED:
            # Translators: The moderator voided the player's result in that day's daily.
            return tr("{player}: voided {game}, {day}, by {moderator}", **fields)
        case RulingKind.RESTORED:
            return tr("{player}: restored {game}, {day}, by {moderator}", **fields)
        case RulingKind.EXCLUDED:
            return tr("{player}: excluded, by {moderator}", **fields)
        case RulingKind.LET_BACK_IN:
            return tr("{player}: let back in, by {moderator}", **fields)


def _name(name: str | None) -> str:
    # Translators: In the moderation log, in place of the name of a person who is not known.
    return tr("someone") if name is None else markup.name(name)

"""`/winery moderate`."""

from discord import ButtonStyle, SelectOption, User, app_commands
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row, UnknownControl
from winery.bot.display.screen import Part, Screen, Where
from winery.data.playing.dailies import DAILIES
from winery.data.server.moderation import Ruling
from winery.engine.text import counted
from winery.play.calendar.dates import read_day
from winery.play.calendar.days import DAY
from winery.play.modes.daily.attempts import find_daily
from winery.play.server import moderation
from winery.play.server.moderation import ReportedResult

_ACTIVITY = "Moderating"
_MIN_TYPED_TO_FLAG = 10
"""A result is flagged if at least this many of its moves were typed as one line."""
_ROOM_FOR_NAMES = 500


@command("moderate", "Check a player's results, void one, or exclude them (needs Manage Server)")
@app_commands.describe(player="Whom to look at; without one, the log")
async def show(request: Request, player: User | None = None) -> Screen:
    server_id = request.managed_server(_ACTIVITY)
    if player:
        return await _player_screen(request, player.id, Where.PRIVATE)
    log = list(map(_log_line, await moderation.server_log(request.club, server_id)))
    lines = ["## Moderation", "Pick a player to see their results, void one, or exclude them."]
    if names := await moderation.excluded_names(request.club, server_id):
        shown = markup.names_that_fit(list(map(markup.name, names)), _ROOM_FOR_NAMES)
        lines.append(f"**Excluded** · {shown}")
    text = "\n".join([*lines, *(log or ["-# There have been no rulings here."])])
    return Screen([text, Control(Act.MODERATE).member_menu("Look at a player")])


@control(Act.MODERATE)
async def choose_player(request: Request) -> Screen:
    return await _player_screen(request, int(request.resolved("users")["id"]), Where.ASIDE)


@control(Act.VOID, enrols=True)
async def void(request: Request) -> Screen:
    request.managed_server(_ACTIVITY)
    match request.chosen.split():
        case [game, when, "on" | "off" as state]:
            player_id, day = request.control.game, read_day(when, request.club.now().date() + DAY)
            await moderation.void(
                request.club, request.caller, player_id, find_daily(game), day, on=state == "on"
            )
            return await _player_screen(request, player_id, Where.ASIDE)
    raise UnknownControl


@control(Act.EXCLUDE, enrols=True)
async def exclude(request: Request) -> Screen:
    request.managed_server(_ACTIVITY)
    await moderation.exclude(
        request.club, request.caller, request.control.game, on=request.chosen == "on"
    )
    return await _player_screen(request, request.control.game, Where.ASIDE)


async def _player_screen(request: Request, player_id: int, where: Where) -> Screen:
    found = await moderation.report_on(request.club, request.managed_server(_ACTIVITY), player_id)
    lines = [
        f"## {markup.name(found.name)}",
        *["**Excluded from this server's boards.**"] * found.excluded,
    ]
    lines += list(map(_describe, found.results)) or ["No recent dailies."]
    lines += map(_log_line, found.log)
    lines.append("-# A ruling holds in this server only, and can be undone.")
    parts: list[Part] = ["\n".join(lines)]
    if options := list(map(_option, found.results)):
        parts.append(Control(Act.VOID, player_id).menu("Void a result, or restore one", options))
    if found.excluded:
        button = Control(Act.EXCLUDE, player_id, detail="off").button("Let them back in")
    else:
        button = Control(Act.EXCLUDE, player_id, detail="on").button("Exclude", ButtonStyle.danger)
    another = Control(Act.MODERATE).member_menu("Look at another player")
    return Screen([*parts, Row(button), another], where)


def _title(one: ReportedResult) -> str:
    return f"{DAILIES[one.result.rules].name}, {one.result.day.day} {one.result.day:%b}"


def _describe(one: ReportedResult) -> str:
    result = one.result
    whole = result.won and one.typed >= result.moves
    typed = "typed in one line" if whole else f"{one.typed} typed at once"
    outcome = counted(result.moves, "move") if result.won else markup.cards_home(result.cards_home)
    how = markup.dotted(
        markup.duration(result.seconds),
        result.assisted and "assisted",
        one.typed >= _MIN_TYPED_TO_FLAG and typed,
    )
    return f"{markup.dotted(_title(one), outcome, one.voided and '**void**')}\n-# {how}"


def _option(one: ReportedResult) -> SelectOption:
    verb, state = ("Restore", "off") if one.voided else ("Void", "on")
    return SelectOption(
        label=f"{verb} {_title(one)}", value=f"{one.result.rules} {one.result.day} {state}"
    )


def _log_line(ruling: Ruling) -> str:
    moderator, player = (
        markup.name(name or "someone") for name in (ruling.moderator, ruling.player)
    )
    return f"-# {format_dt(ruling.at, 'd')} {player}: {ruling.what}, by {moderator}"

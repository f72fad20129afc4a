"""`/winery help`: the main commands as buttons, ways to practise, and facts for the bot's owner."""

from collections import deque
from contextlib import suppress

import psutil
from discord import ButtonStyle, ui

from winery import __version__
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import COMMANDS, command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, my_games_button, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.modes.puzzle.board import SECOND_CHANCE, SOLO_SPRINT, todays_puzzle
from winery.bot.modes.solo import play
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.runtime.upkeep import HostReport, host_report
from winery.words import number, tr, tr_count, tr_in

RECENT_ERRORS: deque[tuple[float, str]] = deque(maxlen=5)
"""The latest errors: when each was logged, and its first line without secrets."""
_ON_BUTTONS = {
    *("help", "learn", "puzzle", "rules", "daily", "leaderboard", "race", "coop"),
    *("stats", "settings", "mydata"),
}
"""The commands that a button can run, on this screen or on any other."""
_PRACTICE = "practice"


@command("help", tr("The main things to do, as buttons"))
async def show(request: Request) -> Screen:
    host = [Control(Act.HOST).button(tr("Host"))] if _is_from_owner(request) else []
    parts: list[Part] = [
        "## 🍷 " + tr("Winery solitaire"),
        *rows(
            _button("new", tr_in("start a game", "Play"), ButtonStyle.success),
            Control(_PRACTICE).button(tr("Practice")),
            _button("rules", tr("Rules")),
        ),
        tr("With the others here"),
        *rows(_button("daily", tr("Daily")), _button("leaderboard", tr("Leaderboard"))),
        *rows(
            _button("race", tr("Race")),
            Control(Act.DUEL).button(tr("Duel")),
            _button("coop", tr("Co-op")),
        ),
        tr("Your record and settings"),
        *rows(my_games_button(), _button("stats", tr("Stats"))),
        *rows(_button("settings", tr("Settings")), _button("mydata", tr("My data")), *host),
    ]
    return Screen(parts, Where.ASIDE)


@control(_PRACTICE)
async def practice(_request: Request) -> Screen:
    sprint = Control(SOLO_SPRINT, detail=WINERY.id).button(tr("Sprint"))
    second_chance = Control(SECOND_CHANCE).button(tr_in("board button", "Second chance"))
    ways = [
        (tr("Learn to play, in a few tiny lessons"), _button("learn", tr("Learn"))),
        (tr("Get a card home in the fewest taps"), _button("puzzle", tr("Puzzle"))),
        (tr("The same for everyone"), todays_puzzle()),
        (tr("Solve all you can in three minutes"), sprint),
        (tr("Save a game that you lost"), second_chance),
    ]
    sections = [ui.Section(what, accessory=button) for what, button in ways]
    back = Control(Act.COMMAND, detail="help").back_button()
    return Screen(["### " + tr("Practice"), *sections, *rows(back)], Where.ASIDE)


@control(Act.COMMAND, enrols=True)
async def run_command(request: Request) -> Answer:
    """Run the command that the button names, with no options."""
    if request.chosen == "new":
        return await play(request)
    if request.chosen not in _ON_BUTTONS:
        raise UnknownControl
    return await COMMANDS[request.chosen].handler(request)


def _button(name: str, label: str, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return Control(Act.COMMAND, detail=name).button(label, style)


def _is_from_owner(request: Request) -> bool:
    """Whether the caller owns the bot's application, or the team that has it."""
    app = request.interaction.client.application
    owner_id = app and (app.team.owner_id if app.team else app.owner.id)
    return request.caller.id == owner_id


@control(Act.HOST)
async def show_host(request: Request) -> Screen:
    if not _is_from_owner(request):
        raise Refusal(tr("Only the owner of this bot's application can see that."))
    report = await host_report(request.services)
    facts = [
        f"## Winery {__version__}",
        tr("**Started** {when}", when=_ago(psutil.Process().create_time())),
        tr("**Memory** {megabytes} MB", megabytes=number(_memory() / 10**6)),
        _backup_line(report),
        markup.dotted(
            tr_count(
                "**This week** {count} player", "**This week** {count} players", report.players
            ),
            tr_count("{count} game", "{count} games", report.games),
        ),
    ]
    if report.file:
        facts.append("-# " + tr("Games are kept in {file}.", file=markup.escape(str(report.file))))
    errors = [f"-# {_ago(when)} {markup.escape(line)}" for when, line in reversed(RECENT_ERRORS)]
    heading = tr("**Recent errors**") if errors else tr("No errors since the start.")
    buttons = rows(Control(Act.HOST).button(tr("Refresh")), _button("help", tr("Help")))
    return Screen(["\n".join(facts), "\n".join([heading, *errors]), *buttons], Where.ASIDE)


def _backup_line(report: HostReport) -> str:
    if report.last_backup:
        return tr("**Last backup** {when}", when=_ago(report.last_backup.timestamp()))
    if report.file:
        return tr("**No backup yet.**")
    return tr("**Backups** of PostgreSQL are up to you or your provider.")


def _ago(timestamp: float) -> str:
    return f"<t:{timestamp:.0f}:R>"


def _memory() -> int:
    """Return the bytes that this process and the solver's worker hold."""
    total, bot = 0, psutil.Process()
    for process in (bot, *bot.children()):
        with suppress(psutil.NoSuchProcess):  # An idle worker may end at any moment.
            total += process.memory_info().rss
    return total

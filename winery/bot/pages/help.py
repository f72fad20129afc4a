"""`/winery help`: one short screen with a button for each main command."""

from discord import ButtonStyle

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import COMMANDS, command, control
from winery.bot.display.controls import Act, Button, Control, UnknownControl, my_games_button, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.modes.solo import play
from winery.bot.pages.host import is_from_owner
from winery.words import tr, tr_in

_ON_BUTTONS = {
    *("help", "learn", "puzzle", "daily", "leaderboard", "race", "coop"),
    *("stats", "settings", "mydata"),
}
"""The commands that a button can run, on this screen or on any other."""


@command("help", tr("Everything there is to do, as buttons"))
async def show(request: Request) -> Screen:
    host = [Control(Act.HOST).button(tr("Host"))] if is_from_owner(request) else []
    parts: list[Part] = [
        "## 🍷 " + tr("Winery solitaire") + "\n" + tr("New here? Learn takes two minutes."),
        *rows(
            _button("new", tr_in("start a game", "Play"), ButtonStyle.success),
            _button("learn", tr("Learn")),
            _button("puzzle", tr("Puzzle")),
        ),
        tr("With the others here"),
        *rows(_button("daily", tr("Daily")), _button("leaderboard", tr("Leaderboard"))),
        *rows(_button("race", tr("Race")), _button("coop", tr("Co-op"))),
        tr("Your record and settings"),
        *rows(my_games_button(), _button("stats", tr("Stats"))),
        *rows(_button("settings", tr("Settings")), _button("mydata", tr("My data")), *host),
        "-# " + tr("Type `/winery` to see every command."),
    ]
    return Screen(parts, Where.ASIDE)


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

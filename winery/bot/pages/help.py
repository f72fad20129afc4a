"""`/winery help`: one short screen with a button for each main command."""

from discord import ButtonStyle

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import COMMAND_HANDLERS, command, control
from winery.bot.display.controls import Act, Button, Control, UnknownControl, my_games_button, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.modes.solo import play

_ON_BUTTONS = {
    *("help", "learn", "puzzle", "daily", "leaderboard", "race", "coop"),
    *("show", "stats", "settings", "mydata", "rules", "import"),
}
"""The commands that a button can run, on this screen or on an old message."""


@command("help", "Everything there is to do, as buttons")
async def show(_request: Request) -> Screen:
    parts: list[Part] = [
        "## 🍷 Winery solitaire\nNew here? Learn takes two minutes.",
        *rows(
            _button("new", "Play", ButtonStyle.success),
            _button("learn", "Learn"),
            _button("puzzle", "Puzzle"),
        ),
        "With the others here",
        *rows(_button("daily", "Daily"), _button("leaderboard", "Leaderboard")),
        *rows(_button("race", "Race"), _button("coop", "Co-op")),
        "Your record and settings",
        *rows(my_games_button(), _button("stats", "Stats")),
        *rows(_button("settings", "Settings"), _button("mydata", "My data")),
        "-# Type `/winery` to see every command.",
    ]
    return Screen(parts, Where.ASIDE)


@control(Act.COMMAND, enrols=True)
async def run_command(request: Request) -> Answer:
    """Run the command that the button names, with no options."""
    if request.chosen == "new":
        return await play(request)
    if request.chosen not in _ON_BUTTONS:
        raise UnknownControl
    return await COMMAND_HANDLERS[request.chosen](request)


def _button(name: str, label: str, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return Control(Act.COMMAND, detail=name).button(label, style)

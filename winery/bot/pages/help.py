"""`/winery help`: one short screen with a button for each main command."""

from discord import ButtonStyle

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import COMMAND_HANDLERS, command, control
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Screen

_GROUPS = {
    "**New here?** Learn takes two minutes.": {
        "learn": "Learn",
        "new": "Play",
        "puzzle": "Any puzzle",
    },
    "**Every day,** the same cards for all.": {"daily": "Daily", "leaderboard": "Leaderboard"},
    "**With others** in this channel.": {"race": "Race", "coop": "Co-op"},
    "**Yours.**": {
        "show": "Show my game",
        "stats": "Stats",
        "settings": "Settings",
        "mydata": "My data",
    },
    "-# Type `/winery` to see every command.": {"rules": "Rules", "import": "Import"},
}


@command("help", "Everything there is to do, as buttons")
async def show(_request: Request) -> Screen:
    parts: list[Part] = ["## 🍷 Winery solitaire"]
    for text, names in _GROUPS.items():
        parts += [text, *rows(*map(_button, names.items()))]
    return Screen(parts)


@control(Act.COMMAND, enrols=True)
async def run_command(request: Request) -> Answer:
    """Run the command that the button names, with no options."""
    if not any(request.chosen in names for names in (["help"], *_GROUPS.values())):
        raise UnknownControl
    return await COMMAND_HANDLERS[request.chosen](request)


def _button(named: tuple[str, str]) -> Button:
    name, label = named
    style = ButtonStyle.success if name in ("learn", "new") else ButtonStyle.secondary
    return Control(Act.COMMAND, detail=name).button(label, style)

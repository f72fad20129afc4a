"""Buttons that lead to the dailies from other screens."""

from discord import ButtonStyle

from winery.bot.display.controls import Act, Button, Control
from winery.data.playing.dailies import Daily
from winery.words import tr


def play_button(daily: Daily | None = None, style: ButtonStyle = ButtonStyle.success) -> Button:
    """With none named, whoever presses gets their usual one."""
    if daily is None:
        return Control(Act.DAILY).button(tr("Today's daily"), style)
    return Control(Act.DAILY, detail=daily.id).button(daily.title, style)


def division_button() -> Button:
    return Control(Act.DIVISION).button(tr("My division"))

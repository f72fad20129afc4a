"""Buttons and phrases that several of the dailies' screens share."""

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control
from winery.data.modes.daily import Daily
from winery.words import tr, tr_count


def play_button(daily: Daily | None = None, style: ButtonStyle = ButtonStyle.success) -> Button:
    """With none named, whoever presses gets their usual one."""
    if daily is None:
        return Control(Act.DAILY).button(tr("Today's daily"), style)
    return Control(Act.DAILY, detail=daily.id).button(daily.title, style)


def division_button() -> Button:
    return Control(Act.DIVISION).button(tr("My division"))


def points(count: int) -> str:
    return tr_count("{count} point", "{count} points", count)


def undos(count: int) -> str:
    return tr_count("{count} undo", "{count} undos", count)


def player_name(name: str, *, own: bool) -> str:
    """In a row of a table."""
    return tr("**{name}** (you)", name=markup.name(name)) if own else markup.name(name)

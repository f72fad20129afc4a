"""Buttons and phrases that several of the dailies' screens share."""

from datetime import date

from discord import ButtonStyle
from discord.app_commands import Choice

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control
from winery.data.modes.daily import DAILIES, Daily, Entry
from winery.words import tr

DAILY_CHOICES = [Choice(name=daily.name, value=daily.id) for daily in DAILIES.values()]
WHICHEVER = "-"
"""Used in place of a leaderboard's daily or scope, for the one that suits whoever presses."""


def play_button(daily: Daily | None = None, style: ButtonStyle = ButtonStyle.success) -> Button:
    """Return a button that opens this daily, or else the next for whoever presses."""
    if daily is None:
        return Control(Act.DAILY).button(tr("Today's daily"), style)
    return Control(Act.DAILY, detail=daily.id).button(daily.title, style)


def leaderboard_button(daily: Daily | None, period: date | str | None) -> Button:
    board = f"{daily.id if daily else WHICHEVER} {period or 'today'} {WHICHEVER} 1"
    return Control(Act.LEADERBOARD, detail=board).button(tr("Leaderboard"))


def division_button() -> Button:
    return Control(Act.DIVISION).button(tr("My division"))


def champions_button() -> Button:
    return Control(Act.HALL_OF_FAME).button(tr("Champions"))


def moves(count: int, first: int) -> str:
    """Write a win's moves, after those of the first win if it improved on that."""
    return f"{first} → {markup.moves(count)}" if first else markup.moves(count)


def entry_line(entry: Entry, *, own: bool = False, is_ranked: bool = True) -> str:
    if (result := entry.result) is None:
        figures = markup.points(entry.score)
    elif result.won:
        time = tr("assisted") if result.assisted else markup.duration(result.seconds)
        taken = moves(result.moves, result.first_moves)
        figures = markup.dotted(taken, result.undos and markup.undos(result.undos), time)
    else:
        figures = markup.cards_home(result.cards_home)
    place = markup.place(entry.rank, medal=entry.has_won) if is_ranked else "`–`"
    name = markup.name(tr("Anonymous") if entry.name is None else entry.name)
    name = tr("**{name}** (you)", name=name) if own else name
    return f"{place} {name} · {figures}"
